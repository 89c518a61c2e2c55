// A visit's requests and answers, over the tab's socket.
import { element, on, one } from "core/dom"
import { SIGNED_OUT } from "transport/socket"

const next = (target, type) => new Promise((resolve) => target.addEventListener(type, resolve, { once: true }))
// In a new tab, so that this one keeps its upload. Any address of the page leads to the login.
const signInLink = () => element("a", { href: location.pathname, target: "_blank" }, "Sign\u00a0in")

export class Connection {
  onLost = () => {}
  #socket
  #firstAttempt
  #waiting = null
  #isLost = false // until `reconnect` is over, even if the socket is back: its new visit knows nothing

  constructor(socket) {
    this.#socket = socket
    this.#firstAttempt = Promise.race([next(socket, "open"), next(socket, "lost")])
    socket.addEventListener("message", ({ data }) => {
      if (data.frame) this.#waiting?.resolve(data)
      if ("place" in data) one("#queue").textContent = data.place ? `The server is busy: ${data.place} ahead of you.` : ""
    })
    socket.addEventListener("lost", () => {
      if (this.#isLost) return
      this.#isLost = true
      one("#queue").textContent = ""
      if (this.#waiting) this.#waiting.reject(new Error(socket.trouble))
      else this.onLost()
    })
    on("click", "[data-stop]", () => this.stop())
  }

  offers() {
    return true
  }

  async lacks() {
    return []
  }

  async ask(request) {
    await this.#firstAttempt
    if (this.#isLost) throw new Error(this.#socket.trouble)
    return new Promise((resolve, reject) => {
      this.#waiting = { resolve, reject }
      this.#socket.send(request)
    }).finally(() => (this.#waiting = null))
  }

  // Have the request that is under way answered at once, undone.
  stop() {
    if (this.#waiting) this.#socket.send({ stop: true })
  }

  // Waits for the socket to come back. `explain` is told why it has not.
  async reconnect(explain) {
    let explained = ""
    while (!this.#socket.isOpen) {
      if (this.#socket.trouble !== explained) {
        explain((explained = this.#socket.trouble))
        if (explained === SIGNED_OUT) one("#connection").append(signInLink())
      }
      await Promise.race([next(this.#socket, "open"), next(this.#socket, "lost")])
    }
    this.#isLost = false
  }
}
