// Sliders, which move between a field's stops. One marked `data-log` spaces them by their logarithm.
import { on } from "core/dom"
import { announce, current, set, wanted } from "core/state"

const SIDEWAYS = 6 // pixels that a finger must go along a slider, before it is taken to be sliding
let press = null // a pointer on a slider: where it went down, and whether it may yet be a scroll

const stopsOf = (slider) => slider.dataset.stops.split(" ").filter((stop) => current.connection.offers(current.page, slider.name, stop))
const placesOf = (slider) => stopsOf(slider).map((stop, index) => ("log" in slider.dataset ? Math.log2(stop) : index))

function nearest(values, wish) {
  const gaps = values.map((value) => Math.abs(value - wish))
  return gaps.indexOf(Math.min(...gaps))
}

export function displaySlider(slider, text) {
  const places = placesOf(slider)
  slider.max = places.at(-1)
  slider.style.setProperty("--last", slider.max)
  slider.value = places[nearest(stopsOf(slider), text)]
  slider.ariaValueText = text
}

function slide(slider) {
  const [stops, places] = [stopsOf(slider), placesOf(slider)]
  const [was, now] = [nearest(stops, wanted()[slider.name]), nearest(places, slider.value)]
  // A key moves less than a log slider's stops are apart, and still means the next one.
  const step = now === was && !press ? Math.sign(Math.round(100 * (slider.value - places[was]))) : 0
  set({ [slider.name]: stops[now + step] })
}

const SLIDER = "main input[type=range][data-stops]"
on("input", SLIDER, (slider) => press?.mayScroll || slide(slider))

// A browser moves a slider to wherever a finger lands, even one that goes on to scroll the page.
on("pointerdown", SLIDER, (_, { clientX, clientY, pointerType }) => (press = { clientX, clientY, mayScroll: pointerType === "touch" }))
on("pointermove", SLIDER, (slider, { clientX, clientY }) => {
  if (!press?.mayScroll || Math.abs(clientX - press.clientX) < Math.max(SIDEWAYS, Math.abs(clientY - press.clientY))) return
  press.mayScroll = false
  slide(slider)
})
on("pointerup", SLIDER, (slider) => {
  if (press?.mayScroll) slide(slider) // it was a tap
  if (press) press.mayScroll = false
})
for (const lifted of ["touchend", "touchcancel", "mouseup"]) {
  addEventListener(lifted, () => {
    if (press?.mayScroll) announce("changed") // which puts the slider back
    press = null
  })
}
