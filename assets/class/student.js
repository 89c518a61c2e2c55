// A student's side of a class: follow the lecturer, vote, and play.
import { all, config, dismiss, isBusy, note, notice, on, one, urlOf } from "core/dom"
import { current, events, follow, setLook } from "core/state"
import { storedObject } from "core/storage"
import { Channel } from "./channel.js"
import { lockPage } from "./lock.js"
import { openAs, scrollAs } from "./places.js"
import { processOf } from "./replicas.js"
import { bar, mount, present, stage, unmount, write } from "./stage.js"

const SEARCH_EVERY = 1500 // milliseconds, or up to twice as long
const KEEP_SLIDE_FOR = 15_000 // milliseconds for which a class that is gone keeps its slide
const BAR = `<p role="status"></p>
  <button data-student="roam">Look around</button>
  <button data-student="follow" class="primary">Follow the lecturer</button>
  <button data-student="leave">Leave</button>`
const JOINING = "<h1>Joining the class …</h1>"
const WAITING = `<h1>You are in</h1><p class="verdict">Keep this page open. It will follow the projector when the lecturer begins.</p>`
const unknown = (code) => `<h1>Class ${code} is not running here</h1>
  <p class="verdict">Check the code against the projector. If it is right, the class has ended or is restarting. This page will keep trying.</p>
  <p><button data-student="retype" class="primary">Change the code</button></p>`
const STOPPED = `<h1>The class is no longer running</h1>
  <p class="verdict">It has ended, or the lecturer has lost the connection. If it comes back, this page will rejoin it.</p>
  <p><button data-student="leave" class="primary">Explore the lesson</button></p>`
const ENDED = "The class has ended. The lesson is yours to explore."
const LOCKED = "This waits for the lecturer. To go ahead on your own, press Look around."

export function start(socket, code) {
  // Holds `token`, the `ballots` that were counted, by vote, the `unsent` moves, and the `early`
  // choices, by question, that were made before the lecturer asked.
  const stored = storedObject(`courtyard student ${code}`)
  const token = stored.read().token ?? newToken()
  stored.write({ token })
  const unsent = () => stored.read().unsent ?? []
  let trouble = "Joining the class …"
  let isFollowing = true
  let [view, vote, calls] = [null, null, undefined] // as last heard; `calls` counts the lecturer's calls back
  let [followed, place] = ["", ""] // the view, and the place in it, that this tab last went to
  let searchTimer = 0
  let absentSince = 0
  let isSending = false // whether this tab awaits the answer to a move
  let typed = { vote: null, text: "" } // the number behind this student's vote

  const channel = new Channel(socket, { opened: join, heard, lost })

  function join() {
    channel.send({ token, ballots: stored.read().ballots })
    for (const message of unsent()) channel.send(message)
    isSending = unsent().length > 0
  }

  function heard(message) {
    if (message.over) return end(message)
    if (message.slide !== undefined) note()
    if (message.note) notice(message.note)
    if (message.ballots) stored.write({ ballots: { ...stored.read().ballots, ...message.ballots } })
    if ("led" in message) searchUnless(message.led)
    if (isSending && channel.isAnswered) {
      stored.write({ unsent: [] })
      isSending = false
    }
    const { state } = channel
    isFollowing ||= calls !== undefined && state.calls !== calls
    ;[view, vote, calls] = [state.view ?? view, state.vote, state.calls]
    ;[trouble, absentSince] = ["", 0]
    present(state.slide || (view ? "" : WAITING))
    if (typed.vote === vote && one("#own-number")) one("#own-number").value ||= typed.text
    castEarlyChoice()
    catchUp()
    draw()
  }

  function lost() {
    trouble = "Reconnecting to the class …"
    draw()
  }

  // A process that has restarted cannot tell a class that has ended from one that is coming back.
  function end({ over, note: why }) {
    if (over === "ended") return leave(unsent().length ? `${ENDED} Your last tap did not arrive in time.` : ENDED)
    const hasJoined = calls !== undefined
    absentSince ||= Date.now()
    trouble = why ?? (hasJoined ? "Waiting for the lecturer …" : "Not in a class yet")
    if (!hasJoined) present(over === "absent" ? unknown(code) : JOINING)
    else if (Date.now() - absentSince > KEEP_SLIDE_FOR) present(STOPPED)
    searchUnless(false)
    draw()
  }

  // A lecturer who is not on this socket's process may come back to it, or to another.
  function searchUnless(isLed) {
    clearTimeout(searchTimer)
    if (isLed) return
    searchTimer = setTimeout(async () => {
      searchUnless(false)
      const process = await processOf(code)
      if (!socket.isOpen) return
      if (process && process !== socket.process) socket.renew()
      else if (!channel.isLive) join()
    }, SEARCH_EVERY * (1 + Math.random()))
  }

  function leave(words) {
    clearTimeout(searchTimer)
    channel.send({ leave: true })
    channel.close()
    unmount()
    setFollowing(false)
    one("main").style.visibility = ""
    setLook({ class: "" })
    notice(words)
  }

  // A move waits out a lost connection. A launch does not, since it must not be made blind or twice.
  function cast(move) {
    const message = { vote, move, tapped: (Date.now() + channel.clockOffset) / 1000 }
    dismiss()
    if (!move.startsWith("launch")) {
      stored.write({ unsent: [...unsent(), message] })
      isSending = true
    }
    channel.send(message)
    draw()
  }

  function chooseEarly(button) {
    const [question, value] = button.dataset.choice.split(" ")
    stored.write({ early: { ...stored.read().early, [question]: value } })
    note(`“${button.textContent.trim()}” will be your vote when the lecturer puts this question to the room.`)
  }

  function castEarlyChoice() {
    const { [one("[data-ballot]", stage)?.dataset.ballot]: value, ...early } = stored.read().early ?? {}
    if (value === undefined) return
    stored.write({ early })
    cast(`value ${value}`)
  }

  function catchUp() {
    if (!isFollowing || !view) return
    const where = JSON.stringify([view.page, view.fields, view.guess, calls])
    const isNew = where !== followed
    followed = where
    if (isNew) {
      follow(view.page, withoutGuesses(view))
      setLook({ guess: view.guess })
    }
    if (one("main").ariaBusy === "false") takePlace()
  }

  function takePlace() {
    if (!isFollowing || view?.page !== current.page || isBusy()) return
    one("main").style.visibility = ""
    const where = JSON.stringify([view.page, { ...view.place, playback: null }, view.fields.step, calls])
    openAs(view.place, channel.clockOffset)
    if (where !== place) scrollAs(view.place)
    place = where
  }

  function setFollowing(is) {
    isFollowing = is
    followed = place = ""
    catchUp()
    draw()
  }

  function draw() {
    const hasChoice = stage.hidden && !trouble
    write(one("p", bar), trouble || (!stage.hidden ? `In class ${code}` : isFollowing ? "Following the lecturer" : "Looking around"))
    document.documentElement.classList.toggle("following", isFollowing)
    bar.classList.toggle("troubled", Boolean(trouble))
    one("[data-student=roam]", bar).hidden = !hasChoice || !isFollowing
    one("[data-student=follow]", bar).hidden = !hasChoice || isFollowing
    stage.classList.toggle("cut-off", !channel.isLive)
    stage.classList.toggle("sending", isSending)
    for (const button of all("[data-do]", stage)) {
      button.classList.toggle("sent", isSending && button.dataset.do === unsent().at(-1)?.move)
    }
  }

  const actions = {
    roam: () => setFollowing(false),
    follow: () => setFollowing(true),
    retype: () => location.replace(urlOf("join")),
    leave: () => leave(`You have left the class. Its code is ${code}, should you want to join again.`),
  }
  lockPage((control) => (control.dataset.choice ? chooseEarly(control) : note(LOCKED)))
  on("click", "[data-student]", (button) => {
    note()
    actions[button.dataset.student]()
  })
  on("click", "#stage [data-do]", (button) => {
    typed = { vote: null, text: "" }
    cast(button.dataset.do)
  })
  on("submit", "#stage form", (form, event) => {
    event.preventDefault()
    typed = { vote, text: one("input", form).value }
    cast(`number ${typed.text}`)
  })
  events.addEventListener("asked", () => isFollowing && queueMicrotask(() => setFollowing(true))) // by Back or Forward
  events.addEventListener("shown", () => setTimeout(takePlace)) // once the page is no longer busy
  mount("student", BAR)
  present(JOINING)
  if (socket.isOpen) join()
  draw()
}

// The lecturer's pick is not the student's, who is shown the answer as if they had skipped the guess.
function withoutGuesses({ page, fields }) {
  const picked = config.pages[page].guesses.filter((name) => fields[name])
  return { ...fields, ...Object.fromEntries(picked.map((name) => [name, "skip"])) }
}

function newToken() {
  return [...crypto.getRandomValues(new Uint8Array(16))].map((byte) => byte.toString(16).padStart(2, "0")).join("")
}
