// The class's messages on the tab's socket, as app/site/classes/members.py describes them.
export class Channel {
  state = {} // all that the server has sent since this tab last joined
  clockOffset = 0 // milliseconds by which the server's clock is ahead of this device's
  #socket
  #lastId = 0
  #listening = new AbortController()

  // `listener` has `opened()`, which should join, `heard(message)` and `lost()`.
  constructor(socket, listener) {
    this.#socket = socket
    const listen = (type, handle) => socket.addEventListener(type, handle, { signal: this.#listening.signal })
    listen("open", listener.opened)
    listen("lost", () => {
      this.state = {}
      listener.lost()
    })
    listen("message", ({ data: { class: message } }) => {
      if (!message) return
      const offset = 1000 * message.clock - Date.now() // too small by the message's delay
      if (message.clock && (!this.isLive || offset > this.clockOffset)) this.clockOffset = offset
      this.state = message.over ? {} : { ...this.state, ...message }
      listener.heard(message)
    })
  }

  get isLive() {
    return "heard" in this.state
  }

  get isAnswered() {
    return this.state.heard === this.#lastId
  }

  send(message) {
    this.#socket.send({ class: { ...message, id: ++this.#lastId } })
  }

  close() {
    this.#listening.abort()
    this.state = {}
  }
}
