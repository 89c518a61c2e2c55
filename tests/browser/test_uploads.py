"""Files large enough to be sent in chunks."""

MODELS = 40
PADDING = "x" * 12_000  # so that each table takes three chunks
REAL = "\n".join(["m,real,note", *(f"m{n},{n},{PADDING}" for n in range(MODELS))]).encode()
PROXIES = "\n".join(["m,loss,more", *(f"m{n},{-n},{PADDING}" for n in range(MODELS))]).encode()

AT_NEXT_PIECE = """(what) => {
  const { send } = WebSocket.prototype
  WebSocket.prototype.send = function (text) {
    send.call(this, text)
    if (!text.includes("chunk")) return
    WebSocket.prototype.send = send
    what === "cut" ? this.close() : document.querySelector("[data-stop]").click()
  }
}"""


def test_both_tables_and_their_roles_outlive_a_lost_connection(visit):
    tab = visit("?page=audit")
    tab.page.evaluate(AT_NEXT_PIECE, "cut")
    assert f"{MODELS} rows" in tab.upload("real.csv", REAL).slot("preview")
    tab.page.select_option("#role-1", "1 real")
    file = {"name": "proxies.csv", "mimeType": "text/plain", "buffer": PROXIES}
    tab.settle().page.set_input_files("#field-join", file)
    tab.settle().page.select_option("#role-3", "3 lower")
    findings = tab.settle().slot("findings")
    assert "tau 1.00" in findings

    tab.cut_after_next_request().page.evaluate("courtyard.set({})")
    assert "real.csv and proxies.csv" in tab.settle().slot("preview")
    assert (tab.slot("findings"), tab.text("#notes")) == (findings, "")

    tab.upload("real.csv", REAL).cut_after_next_request().page.evaluate("courtyard.set({})")
    assert "real.csv and proxies.csv" in tab.settle().slot("preview")
    tab.click("[data-act=unjoin]").cut_after_next_request().page.evaluate("courtyard.set({})")
    assert "proxies.csv" not in tab.settle().slot("preview") + tab.slot("layout")


def test_a_file_can_be_stopped_on_its_way(visit):
    tab = visit("?page=audit").upload("first.csv", REAL)
    tab.page.evaluate(AT_NEXT_PIECE, "stop")
    assert "Stopped." in tab.upload("second.csv", PROXIES).text("#notes")
    assert "first.csv" in tab.slot("preview")
    assert "second.csv" in tab.upload("second.csv", PROXIES).slot("preview")
