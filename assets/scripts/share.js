// The Share dialog: this view's link, its QR code, and HTML that embeds it.
import { all, element, on, one } from "dom"
import { ask, link } from "state"

function writeEmbedding() {
  const kept = all("#share-parts :checked").map((box) => box.value)
  const src = link({ frame: "0", ...(kept.length ? { only: `${kept}` } : {}) })
  const frame = element("iframe", { title: document.title, width: "100%", height: kept.length ? 520 : 760, loading: "lazy", src })
  frame.style.border = "0"
  one("#share-embed").value = frame.outerHTML
}

on("click", "[data-share]", async () => {
  const parts = all("main figure[data-part], main .control[data-part]").map((part) => {
    const name = one("h2, legend, label", part) ?? part
    const box = element("input", { type: "checkbox", value: part.dataset.part })
    return element("label", {}, box, " ", name.firstChild.textContent.trim() || name.textContent)
  })
  one("#share-parts").replaceChildren(...parts)
  one("#share-link").value = link()
  one("#share-local").hidden = !["localhost", "127.0.0.1"].includes(location.hostname)
  one("#share-qr").hidden = true
  writeEmbedding()
  one("#share").showModal()
  const { qr } = (await ask({ qr: link() })) ?? {}
  if (qr) Object.assign(one("#share-qr"), { src: qr, hidden: false })
})

on("change", "#share-parts", writeEmbedding)

on("click", "[data-copy]", (button) => {
  document.getElementById(button.dataset.copy).select()
  document.execCommand("copy") // the clipboard API is missing over plain HTTP, as in a classroom
  button.textContent = "Copied"
  setTimeout(() => (button.textContent = "Copy"), 1500)
})
