// Starts the page. The scripts show what Python has worked out; they compute no result themselves.
import { spareLayouts } from "bokeh_internals"
import { one } from "dom"
import { move as moveGoal } from "goal"
import { Connection as Offline } from "offline_connection"
import { Connection as Served } from "server_connection"
import { act, open, set, start } from "state"

Object.assign(window, { courtyard: { act, moveGoal, open, set } }) // for the charts' own callbacks

spareLayouts()
start(one("meta[name=session]") ? new Served() : new Offline())
