// The picture of "Start here". Python sends each scene as keyed SVG marks; this moves the picture there.
import { all, calm, one } from "core/dom"

export const drawn = new EventTarget() // "scene", once the marks are in place
const seconds = (mark, name) => parseFloat(mark.style.getPropertyValue(name))
let rolling = [] // the animations that the reply waits for

customElements.define(
  "story-scene",
  class extends HTMLElement {
    connectedCallback() {
      show([...this.firstElementChild.children])
      this.replaceChildren()
    }
  },
)

function show(marks) {
  const layer = one("#picture > g")
  const old = new Map(all(":scope > :not(.leaving)", layer).map((mark) => [mark.dataset.key, mark]))
  const entered = []
  let previous = null
  for (const mark of marks) {
    const kept = old.get(mark.dataset.key)
    old.delete(mark.dataset.key)
    if (kept) {
      for (const { name, value } of mark.attributes) kept.setAttribute(name, value)
      if (mark.tagName === "text") kept.textContent = mark.textContent
    } else {
      layer.insertBefore(mark, previous ? previous.nextSibling : layer.firstChild)
      entered.push(mark)
    }
    previous = kept ?? mark
  }
  old.forEach(leave)
  play(entered)
  drawn.dispatchEvent(new Event("scene"))
}

// Put every ball where it will end.
export function finish() {
  for (const animation of one("#picture").getAnimations({ subtree: true })) animation.finish()
}

function leave(mark) {
  if (calm.matches) return mark.remove()
  mark.classList.add("leaving")
  mark.animate({ opacity: 0 }, { duration: 220, fill: "forwards" }).onfinish = () => mark.remove()
}

// Roll the new balls. The reply waits until they stop, so that it gives nothing away.
async function play(marks) {
  const story = one(".story")
  const balls = calm.matches ? [] : marks.filter((mark) => mark.matches(".roll"))
  const thrown = balls.find((ball) => ball.matches(".coast"))
  if (thrown) waitFor(thrown, marks, balls.filter((ball) => ball !== thrown))
  const mine = (rolling = balls.map(roll))
  story.classList.toggle("rolling", mine.length > 0)
  await Promise.allSettled(mine.map(({ finished }) => finished))
  if (rolling === mine) story.classList.remove("rolling")
}

// A ball that is being thrown in comes before all that has a delay, and stays whole until it rolls on.
function waitFor(thrown, marks, [next]) {
  for (const mark of marks.filter((mark) => seconds(mark, "--delay"))) {
    mark.style.setProperty("--delay", `${seconds(mark, "--delay") + seconds(thrown, "--lasts")}s`)
  }
  if (next) thrown.lastChild.animate({ scale: [1, 1] }, 1000 * seconds(next, "--delay"))
}

function roll(mark) {
  const [trail, ball] = mark.children
  const points = [...trail.points]
  const times = mark.dataset.times.split(" ").map(Number)
  const timing = { duration: 1000 * times.at(-1), delay: 1000 * seconds(mark, "--delay"), fill: "backwards" }
  let length = 0
  const covered = points.map(({ x, y }, n) => (length += n && Math.hypot(x - points[n - 1].x, y - points[n - 1].y)))
  const frames = (look) => points.map((point, n) => ({ offset: times[n] / times.at(-1), ...look(point, n) }))
  trail.animate(frames((_, n) => ({ strokeDashoffset: 1 - covered[n] / (length || 1) })), timing)
  return ball.animate(frames(({ x, y }) => ({ translate: `${x}px ${y}px` })), timing)
}
