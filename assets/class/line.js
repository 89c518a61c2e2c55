// What the lecturer and a student have in common: a socket that comes back.
const PATIENCE = 6000 // milliseconds without an answer, after which a socket counts as dead

export const urlOf = (path, code) => new URL(`${path}?code=${code}`, new URL("../", import.meta.url))

export class Line {
  state = {} // all that the server has said on this socket
  #socket = null
  #said = 0
  #wait = 300
  #timer
  #url
  #listener

  // `listener` has `opened()`, `heard(message)` and `lost()`. It hears nothing before `connect()`.
  constructor(url, listener) {
    this.#url = `${url}`.replace(/^http/, "ws")
    this.#listener = listener
    // A phone that wakes, or changes network, can hold a dead socket that looks open for minutes.
    addEventListener("online", this.#wake)
    addEventListener("offline", this.#drop)
    document.addEventListener("visibilitychange", this.#wake)
  }

  get isLive() {
    return "heard" in this.state
  }

  get isAnswered() {
    return this.state.heard === this.#said
  }

  connect() {
    this.#hangUp()
    const socket = (this.#socket = new WebSocket(this.#url))
    socket.onopen = () => this.#listener.opened()
    socket.onclose = this.#drop
    socket.onmessage = ({ data }) => {
      const message = JSON.parse(data)
      if (message.over) this.#drop()
      else this.#wait = 300
      Object.assign(this.state, message)
      if (this.isAnswered) clearTimeout(this.#timer)
      this.#listener.heard(message)
    }
    this.#timer = setTimeout(this.#drop, PATIENCE)
  }

  say(message, patience = PATIENCE) {
    if (this.#socket?.readyState !== WebSocket.OPEN) return
    this.#socket.send(JSON.stringify(message))
    this.#said += 1
    clearTimeout(this.#timer)
    this.#timer = setTimeout(this.#drop, patience)
  }

  close() {
    this.#hangUp()
    removeEventListener("online", this.#wake)
    removeEventListener("offline", this.#drop)
    document.removeEventListener("visibilitychange", this.#wake)
  }

  #wake = () => {
    if (document.hidden) return
    if (this.isLive) this.say({})
    else this.connect()
  }

  #drop = () => {
    this.#hangUp()
    this.#wait = Math.min(1.5 * this.#wait, 3000)
    this.#timer = setTimeout(() => this.connect(), this.#wait * (0.5 + Math.random())) // not all at once
    this.#listener.lost()
  }

  #hangUp() {
    clearTimeout(this.#timer)
    if (this.#socket) Object.assign(this.#socket, { onopen: null, onclose: null, onmessage: null }).close()
    this.#socket = null
    this.state = {}
    this.#said = 0
  }
}
