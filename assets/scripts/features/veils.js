// What a chapter holds back: the answer to each open guess, and the contents of its folds.
import { all, config, element, on, one } from "core/dom"
import * as look from "core/preferences"
import { current, events, settingsIn } from "core/state"

// A style sheet is in force before a page is drawn, so no answer shows even for a frame.
const veils = element("style")
document.head.append(veils)
let open = []

export const isOpen = (guess) => open.includes(guess)

function refresh() {
  const { guess, frame, only } = look.chosen
  const isVeiling = !only && (guess === "1" || !(current.seeksResult || frame))
  open = isVeiling ? config.pages[current.page].guesses.filter((name) => current.state[name] === "") : []
  document.documentElement.classList.toggle("veiling", isVeiling)
  const veiled = open.map((name) => `[data-answer~="${name}"]`)
  // A class must not read ahead either: a page's finding hints at its answers.
  if (guess === "1") veiled.push(...open.map((name) => `.guess[data-part="${name}"] ~ :not(.guess, .fold[open])`))
  veils.textContent = veiled.map((selector) => `${selector}:not(.revealed) { display: none !important }`).join("\n")
}
events.addEventListener("answered", refresh)
events.addEventListener("shown", refresh)

// Whoever scrolls to an element first sends it a bubbling "reveal" event.
on("reveal", "main *", (target) => {
  for (let around = target; around; around = around.parentElement) {
    if (around.matches(".fold")) around.open = true
    if (around.matches("[data-answer], .guess ~ *")) around.classList.add("revealed")
  }
})

// An embed may name any part, and a link may set a control that lies in a fold.
events.addEventListener("opened", () => {
  const folds = settingsIn(current.page, current.state).map((name) => one(`main [data-part="${name}"]`)?.closest(".fold"))
  for (const fold of look.chosen.only ? all(".fold, .drawer") : folds) if (fold) fold.open = true
})
