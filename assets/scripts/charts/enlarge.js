// Any chart can fill the window, with the controls that belong to it.
import { on, one } from "core/dom"

function toggle(button) {
  button.ariaPressed = (button.closest(".panel") ?? button.closest("figure")).classList.toggle("enlarged")
}

function shrinkUnless(holds) {
  const enlarged = one(".enlarged")
  if (enlarged && !holds(enlarged)) toggle(one(".enlarge", enlarged))
}

on("click", ".enlarge", toggle)
addEventListener("keydown", ({ key }) => shrinkUnless(() => key !== "Escape" || one("dialog[open]")))
// The keyboard must not go on to what it covers.
on("focusin", "main *", (target) => shrinkUnless((enlarged) => enlarged.contains(target)))
