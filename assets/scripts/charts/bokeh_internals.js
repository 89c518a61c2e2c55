// Every use of a private API of BokehJS, each with its reason.
// tests/browser/test_shell.py fails when Bokeh's version moves, so that they are read again.

// The public `embed_item` draws at once. A chart must be given its data first, or it would flash empty.
export const documentFrom = (json) => Bokeh.require("document").Document.from_json(json)

// Bokeh loads a callback on its first use, and again for each change that comes meanwhile.
export const loadCallbacks = (doc) => Promise.all([...doc.all_models].filter(({ type }) => type === "CustomJS").map((callback) => callback.compile()))

// Bokeh lists every document for good, and has no call to take one off the list.
export const discard = (doc) => Bokeh.documents.splice(Bokeh.documents.indexOf(doc), 1)

// A HoverTool makes its tooltips itself, and has no property that styles them.
export const tooltipsOf = (view) => [...view.tool_views.values()].flatMap((tool) => [...(tool.ttmodels?.values() ?? [])])

// The public SaveTool downloads the bare canvas, with no title or key.
export const canvasOf = (view) => view.export().canvas
