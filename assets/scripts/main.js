// Starts the page. The scripts show what Python has worked out; they compute no result themselves.
// A script runs only if it is imported here, or by one that is. Their listeners are called in this order.
import "charts/chart_tools"
import "charts/enlarge"
import { move as moveGoal } from "charts/goal"
import "charts/print"
import "core/controls"
import { isOffline } from "core/dom"
import "core/links"
import { act, open, set, start } from "core/state"
import "features/board"
import { enterClass, socketPath } from "features/class"
import "features/menu"
import "features/pendulum"
import "features/reading"
import "features/share"
import "features/sketch"
import "features/story"
import "features/tally"
import "features/tour"
import "features/uploads"
import "features/veils"
import { Connection as Offline } from "transport/offline_connection"
import { Connection as Served } from "transport/server_connection"
import { Socket } from "transport/socket"

Object.assign(window, { courtyard: { act, moveGoal, open, set } }) // for the charts' own callbacks

const socket = isOffline ? null : new Socket(socketPath)
start(socket ? new Served(socket) : new Offline())
socket?.connect() // once the link has been read, since it may name a class
enterClass(socket)
