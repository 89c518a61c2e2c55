// Plays the pendulums' recorded angles: when they come into view, on a new retraining, or by hand.
import { all, calm, one } from "core/dom"

customElements.define(
  "pendulum-player",
  class extends HTMLElement {
    playback = { step: 0, startedAt: 0 } // it rests at `step`, or has played from there since `startedAt`
    #frame = 0
    #inView = new IntersectionObserver((entries) => entries.at(-1).isIntersecting && this.#play(), { threshold: 0.6 })
    #refilled = new MutationObserver(() => this.#rewind())

    connectedCallback() {
      const slider = one("input", this)
      one("button", this).onclick = () => (this.playback.startedAt ? this.#go(slider.valueAsNumber) : this.#play())
      slider.oninput = () => this.#go(slider.valueAsNumber)
      this.#refilled.observe(one("[data-slot]", this), { childList: true })
      this.#rewind()
    }

    disconnectedCallback() {
      cancelAnimationFrame(this.#frame)
      this.#inView.disconnect()
      this.#refilled.disconnect()
    }

    // Keep in step with another screen's `playback`.
    follow({ step, startedAt }) {
      if (startedAt && calm.matches) this.#go(this.#last)
      else this.#go(step, startedAt)
    }

    // Wait at the start until the reader can see it, or at the end if they want no motion.
    #rewind() {
      this.#go(calm.matches ? this.#last : 0)
      if (!calm.matches) this.#inView.observe(this)
    }

    get #last() {
      return Number(one("input", this).max)
    }

    #play() {
      this.#go(one("input", this).valueAsNumber % this.#last, Date.now())
    }

    #go(step, startedAt = 0) {
      cancelAnimationFrame(this.#frame)
      this.#inView.disconnect()
      this.playback = { step, startedAt }
      this.classList.toggle("playing", Boolean(startedAt))
      one("button", this).textContent = startedAt ? "Pause" : "Play"
      if (startedAt) this.#advance()
      else this.#show(step)
      this.dispatchEvent(new Event("playback", { bubbles: true }))
    }

    #advance() {
      const seconds = Math.max(0, Date.now() - this.playback.startedAt) / 1000
      const step = this.playback.step + seconds / Number(this.dataset.stepSeconds)
      if (step >= this.#last) return this.#go(this.#last)
      this.#show(step)
      this.#frame = requestAnimationFrame(() => this.#advance())
    }

    #show(step) {
      one("input", this).value = step
      this.classList.toggle("midway", step < this.#last)
      for (const rod of all("[data-angles]", this)) {
        const [before, after = before] = rod.dataset.angles.split(" ").slice(Math.floor(step)).map(Number)
        rod.style.rotate = `${before + (after - before) * (step % 1)}rad`
      }
    }
  },
)
