// The menu: where the reader is, and the header's tools when a page wants them out of the way.
import { all, config, on, one } from "core/dom"
import { latestView } from "core/memory"
import { current, events } from "core/state"

events.addEventListener("opened", () => {
  const { title, place } = config.pages[current.page]
  document.title = `${title} · Courtyard`
  one("#menu-place").textContent = place
  one("#menu-title").textContent = title
  for (const anchor of all("#menu a")) anchor.ariaCurrent = anchor.dataset.page === current.page ? "page" : null
  const lastRead = latestView(...all("#menu ol a").map((anchor) => anchor.dataset.page))
  if (lastRead) one("a.resume")?.setAttribute("href", `?page=${lastRead.page}`)
  const home = one(one("main [data-fold-tools]") ? "#menu > div" : "body > header")
  if (one("#tools").parentElement !== home) home.append(one("#tools"))
})

const closeMenus = (except) => all(":is(#menu, .menu, :root:not(.excerpt) .drawer)[open]").forEach((menu) => (menu.open = menu.contains(except)))

addEventListener("click", ({ target }) => closeMenus(target))
addEventListener("focusin", ({ target }) => closeMenus(target))
addEventListener("keydown", ({ key }) => {
  if (key !== "Escape") return
  one(":is(#menu, .menu, .drawer)[open] summary")?.focus()
  closeMenus(null)
})
on("click", "#menu a", () => (one("#menu").open = false))
