// Where in its page the lecturer is, in terms that hold on a screen of any size.
import { all, one } from "core/dom"
import { isRevealed, point, setRevealed } from "features/tour"

const PICTURES = "figure, .tour, .guess"
const SLACK = 16 // pixels by which a block may have left the window, and still be being read
const blocks = () => all(`main :is(h1, h2, h3, p, li, dt, tr, summary, [data-part], ${PICTURES})`)
const openable = () => all("main :is(details:not(.menu), [data-answer], .guess ~ *)")
const top = (block) => block.getBoundingClientRect().top
const isInView = (block) => block.offsetHeight && top(block) > -block.offsetHeight / 2 && top(block) < innerHeight
// Between devices, a time goes by the server's clock.
const shifted = (playback, by) => (playback?.startedAt ? { ...playback, startedAt: playback.startedAt + by } : playback)

// `pinned` is a part that stands for the view while it is in it. Else a tour speaks for the charts
// under it, a picture in the window's upper half for the words around it, or the first block does.
export function placeInPage(pinned, clockOffset) {
  const shown = blocks().filter(isInView)
  const picture = shown.find((block) => block.matches(PICTURES) && top(block) < innerHeight / 2)
  const byScroll = scrollY ? (picture ?? shown.find((block) => top(block) > -SLACK)) : undefined
  const block = shown.find((each) => each === pinned) ?? shown.find((each) => each.matches(".tour")) ?? byScroll
  const opened = openable().flatMap((each, index) => (each.matches("[open], .revealed") ? [index] : []))
  const playback = shifted(one("pendulum-player")?.playback, clockOffset)
  return { block: blocks().indexOf(block), opened, revealed: isRevealed(), playback }
}

export function openAs({ opened, revealed, playback }, clockOffset) {
  setRevealed(revealed)
  if (playback) one("pendulum-player")?.follow(shifted(playback, -clockOffset))
  for (const [index, each] of openable().entries()) {
    if (each.matches("details")) each.open = opened.includes(index)
    else each.classList.toggle("revealed", opened.includes(index))
  }
}

export function scrollAs({ block, revealed }) {
  const target = blocks()[block]
  if (target?.matches(".tour") && revealed) point()
  else if (target) target.scrollIntoView()
  else scrollTo({ top: 0 })
}
