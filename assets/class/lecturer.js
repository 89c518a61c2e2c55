// The lecturer's side of a class. This browser holds its secret, and a record from which any server
// process can carry it on.
import { csvOf } from "charts/spreadsheet"
import { all, config, dismiss, element, fieldsOf, isBusy, notice, on, one, reveal, save } from "core/dom"
import * as look from "core/preferences"
import { current, events, follow, guessesOn, link, linkedFields, setLook } from "core/state"
import { storedObject } from "core/storage"
import { point, setRevealed } from "features/tour"
import { Channel } from "./channel.js"
import { openAs, placeInPage, scrollAs } from "./places.js"
import { reached } from "./replicas.js"
import { bar, mount, present, stage, unmount, write } from "./stage.js"

const NO_LOOK = { class: undefined, guess: undefined, projector: undefined, theme: undefined }
const PROBE_EVERY = 3000 // milliseconds
const BAR = `<button data-lead="invite" data-live title="Show how to join"><span class="code"></span></button>
  <p role="status"></p>
  <button data-lead="resume" class="primary">Lead it from here</button>
  <button data-lead="forget">Forget this class</button>
  <button data-lead="choose" data-live>Ask</button>
  <button data-send='{"ask": "game"}'>Game</button>
  <button data-send='{"up": true}' id="class-last">Last question</button>
  <button data-lead="call" data-live title="Bring everyone back to your view">Call back</button>
  <button data-lead="finish">Save or end</button>`
const DIALOGS = `<dialog id="class-questions" aria-labelledby="class-questions-title">
    <div class="dialog-head"><h2 id="class-questions-title">Put a question to the room</h2><button data-close>Close</button></div>
    <div></div>
  </dialog>
  <dialog id="class-end-game" aria-labelledby="class-end-game-title">
    <h2 id="class-end-game-title">End the game now?</h2>
    <p><b data-count="finished"></b> of <span data-count="present"></span> have committed. The rest will be left out, and the game cannot go on once the truth is shown.</p>
    <p><button data-close class="primary">Keep playing</button> <button data-send='{"stage": "picks"}'>End it anyway</button></p>
  </dialog>
  <dialog id="class-end" aria-labelledby="class-end-title">
    <div class="dialog-head"><h2 id="class-end-title">Save or end the class</h2><button data-close>Close</button></div>
    <p>The tallies hold no names. Ending the class downloads them, and then this browser forgets the class.</p>
    <p><button data-send='{"save": true}' class="primary">Save the tallies as CSV</button> <button data-lead="end">End the class</button></p>
  </dialog>`
const SPLIT = `<h1>This site would split the class</h1>
  <p class="warning">Requests for this class reach more than one server process, and each would count only some of the votes.
  So nothing is tallied until that stops. If a server has just restarted, that takes a few seconds.</p>
  <p>Otherwise, have the proxy choose the process for <code>class</code> and <code>class/…</code> by the <code>code</code> in the address,
  as <code>deploy/nginx.conf</code> does, or run one process.</p>`
const NOT_STORED = "This browser’s storage is full, so it no longer keeps the votes. Leave this tab open, and save the tallies under “Save or end”."
const PAUSED = {
  idle: "This class was idle for too long, and has been closed.",
  unchosen: "This browser started the class. To see it as a student, use a private window.",
  replaced: "Another tab now leads this class.",
}

// The server sends each entry of the record as "record.NAME", and again only when it changes.
const recordIn = (message) =>
  Object.fromEntries(Object.entries(message).flatMap(([name, value]) => (name.startsWith("record.") ? [[name.replace("record.", ""), value]] : [])))

export function start(socket, code, key, thisTab) {
  const stored = storedObject(key) // holds `secret`, `record`, the last `view` and the chosen `host`
  let isInviting = !stored.read().view && !stored.read().record?.["round 0"]
  let trouble = "Connecting …"
  let pausedFor = "" // why this tab does not lead, until it is asked to
  let routing = { process: "", verdict: "unknown" } // or "whole", or "split"
  let sentView = ""
  let evidence = null // the part that was last shown as such
  let arrive = null // to be done once the page is on the screen
  let [probeTimer, viewTimer] = [0, 0]
  const channel = new Channel(socket, { opened: join, heard, lost })

  function join() {
    if (pausedFor || !socket.isOpen) return
    const { secret, host = 0, record = {} } = stored.read()
    channel.send({ secret, host, record, address: location.origin + location.pathname })
    sentView = ""
  }

  function store(changes) {
    const wasStored = stored.isStored()
    stored.write(changes)
    if (wasStored && !stored.isStored()) notice(NOT_STORED)
  }

  function heard(message) {
    if (message.table) save(`class-${code}.csv`, new Blob(["\ufeff", csvOf(message.table)], { type: "text/csv" }))
    if (message.over === "ended") return forget("The class has ended.")
    if (message.over === "moved") return socket.renew()
    if (message.over) return pause(message.over, message.note)
    if (message.note) notice(message.note)
    if (message.questions) one("#class-questions > :last-child").innerHTML = message.questions
    if (message.slide) isInviting = false
    if (Object.keys(recordIn(message)).length) store({ record: recordIn(channel.state) })
    if (trouble) {
      trouble = ""
      if (routing.process !== socket.process) routing = { process: socket.process, verdict: "unknown" }
      probe()
      offerQuestions()
    }
    sendView()
    draw()
  }

  function lost() {
    if (!pausedFor) trouble = `Reconnecting. The votes so far are ${stored.isStored() ? "stored in this browser" : "only in this tab"}.`
    draw()
  }

  function pause(reason, words = PAUSED[reason]) {
    ;[pausedFor, trouble] = [reason, words]
    present("")
    draw()
  }

  function forget(words) {
    channel.close()
    localStorage.removeItem(key)
    for (const added of all("#class-questions, #class-end-game, #class-end, .ask-room")) added.remove()
    unmount()
    setLook({ class: "" })
    dismiss()
    notice(words)
  }

  // A class is whole while all its requests reach the process that this socket did.
  async function probe() {
    clearTimeout(probeTimer)
    if (!channel.isLive) return
    const checked = routing
    const processes = await reached(code, checked.verdict === "whole" ? checked.process : null)
    if (checked !== routing || !channel.isLive) return
    if (processes.length === 1 && processes[0] !== checked.process) channel.send({ dissolve: "moved" }) // and all reconnect there
    checked.verdict = processes.every((process) => process === checked.process) ? "whole" : "split"
    clearTimeout(probeTimer)
    probeTimer = setTimeout(probe, PROBE_EVERY)
    draw()
  }

  // The room follows from when the invitation is first put away.
  function sendView() {
    if (!channel.isLive || (isInviting && !stored.read().view) || arrive || isBusy()) return
    const place = placeInPage(evidence, channel.clockOffset)
    const view = { page: current.page, fields: linkedFields(), guess: look.chosen.guess ?? "0", place }
    if (JSON.stringify(view) === sentView) return
    sentView = JSON.stringify(view)
    store({ view })
    channel.send({ view })
  }

  function sendViewAfter(milliseconds) {
    clearTimeout(viewTimer)
    viewTimer = setTimeout(sendView, milliseconds)
  }

  // A link that names no view leaves the room where it was.
  function rejoinTheRoom() {
    const { view } = stored.read()
    const isBare = !location.hash && link(NO_LOOK) === location.href.split("?")[0]
    if (!isBare || !config.pages[view?.page]) return
    follow(view.page, view.fields)
    arrive = () => {
      openAs(view.place, channel.clockOffset)
      scrollAs(view.place)
    }
  }

  function draw() {
    if (!bar.isConnected) return
    const { slide, invitation, present: here = 0, finished = 0, away = 0 } = channel.state
    const { verdict } = routing
    const isReady = channel.isLive && verdict === "whole"
    if (isReady) present(isInviting ? invitation : slide)
    else if (channel.isLive && verdict === "split") present(SPLIT)
    for (const count of isReady ? all("[data-count]") : []) write(count, channel.state[count.dataset.count])
    if (isReady) stage.style.setProperty("--turnout", `${finished / (here || 1)}`)
    stage.classList.toggle("all-here", !away)
    const whole = `${here} in the room${stored.isStored() ? "" : ". The votes are only in this tab"}`
    write(one("p", bar), trouble || { unknown: "Connecting …", split: "The class is split", whole }[verdict])
    bar.classList.toggle("troubled", Boolean(trouble) || verdict === "split" || !stored.isStored())
    stage.classList.toggle("cut-off", !isReady && verdict !== "split")
    one("[data-lead=resume]", bar).hidden = !pausedFor
    one("[data-lead=forget]", bar).hidden = pausedFor !== "refused"
    one("#class-last").hidden = !channel.state["record.round 0"] || Boolean(slide)
    for (const button of all("[data-send], [data-live], #stage button")) button.disabled = !isReady
    one("#class-end [data-lead=end]").disabled = !channel.isLive
  }

  function offerQuestions() {
    for (const question of all("main [data-question]:not(:has([data-send]))")) {
      const button = element("button", { className: "primary ask-room" }, "Ask the room")
      button.dataset.send = JSON.stringify({ ask: question.dataset.question })
      question.prepend(button)
    }
  }

  const actions = {
    invite: () => (isInviting = !isInviting),
    begin: () => (isInviting = false),
    finish: () => one("#class-end").showModal(),
    end: () => channel.send({ dissolve: "ended" }),
    endGame() {
      const { finished, present: here } = channel.state
      if (finished && finished === here) channel.send({ stage: "picks" })
      else one("#class-end-game").showModal()
    },
    forget: () => confirm("Forget this class? Its tallies will be gone.") && forget("This browser has forgotten the class."),
    call() {
      channel.send({ call: true })
      if (channel.state.slide) channel.send({ up: false })
    },
    choose() {
      one("#class-questions").showModal()
      for (const listed of all("[data-listed]")) listed.classList.toggle("here", Boolean(one(`main [data-question="${listed.dataset.listed}"]`)))
      one("[data-listed].here")?.scrollIntoView({ block: "center" })
      one("[data-listed].here")?.focus()
    },
    otherHost() {
      store({ host: (stored.read().host ?? 0) + 1 })
      channel.send({ host: stored.read().host })
    },
    resume() {
      ;[trouble, pausedFor] = ["Connecting …", ""]
      thisTab.write({ leads: code })
      rejoinTheRoom()
      join()
    },
    evidence({ page, settings, evidence: part }) {
      follow(page, { ...config.pages[page].defaults, ...fieldsOf(settings), ...guessesOn(page) }, true)
      arrive = () => {
        if (one(".tour")) {
          setRevealed(true)
          point() // which keeps the step's words above its evidence
        } else reveal((evidence = one(`main [data-part="${part}"]`))).scrollIntoView()
        queueMicrotask(actions.call) // after the view has been sent, so that nobody sees the one before
      }
    },
  }

  on("click", "[data-lead]", ({ dataset }) => {
    actions[dataset.lead](dataset)
    sendView()
    draw()
  })
  on("click", "[data-send]", (button, { detail }) => {
    if (detail > 1) return // a double click must not take the next step too
    if (!button.matches("#class-end *")) {
      isInviting = false
      button.closest("dialog")?.close()
    }
    channel.send(JSON.parse(button.dataset.send))
  })
  on("click", "#stage a", (_, event) => event.preventDefault())
  addEventListener("keydown", (event) => { // a presenter's remote
    if (stage.hidden || event.repeat || one("dialog[open]") || !["ArrowRight", "PageDown"].includes(event.key)) return
    event.preventDefault()
    one(".cues .primary", stage)?.click()
  }, { capture: true })
  addEventListener("scroll", () => sendViewAfter(250))
  addEventListener("playback", () => sendViewAfter(50))
  addEventListener("toggle", sendView, { capture: true })
  events.addEventListener("asked", () => (evidence = null))
  events.addEventListener("shown", () =>
    setTimeout(() => { // once the page is no longer busy
      if (!bar.isConnected || isBusy()) return
      const arrived = arrive
      arrive = null
      if (!pausedFor) offerQuestions()
      arrived?.()
      sendView()
      draw()
    }),
  )

  mount("lecturer", BAR)
  document.body.insertAdjacentHTML("beforeend", DIALOGS)
  one(".code", bar).append(element("span", {}, code.slice(0, 4)), element("span", {}, code.slice(4)))
  if (thisTab.read().leads === code) actions.resume()
  else pause("unchosen") // it has only opened the students' link
  draw()
}
