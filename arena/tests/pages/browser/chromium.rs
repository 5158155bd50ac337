//! Drives headless Chromium by its DevTools protocol, over a pair of pipes.

use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::process::{Child, ChildStdout, Command, Stdio};

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Value, json};

use super::Driver;

/// Chromium takes commands on descriptor 3 and answers on 4. It cannot sandbox itself as root.
const LAUNCH: &str = r#"
    if [ "$(id -u)" = 0 ]; then set -- "$@" --no-sandbox; fi
    exec timeout 300 chromium --headless --disable-gpu --disable-quic --no-first-run \
        --disable-background-networking --disable-component-update --disable-sync \
        --remote-debugging-pipe "$@" 3<&0 4>&1 </dev/null >/dev/null"#;

pub(super) struct Chromium {
    process: Child,
    answers: BufReader<ChildStdout>,
    session: Option<Value>,
    calls: u64,
    /// Since the page was opened.
    events: Vec<Value>,
    _profile: tempfile::TempDir,
}

impl Chromium {
    pub(super) fn start() -> Self {
        let profile = tempfile::tempdir().unwrap();
        let mut command = Command::new("sh");
        command.args([
            "-c",
            LAUNCH,
            "sh",
            &format!("--user-data-dir={}", profile.path().display()),
        ]);
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null());
        let mut process = command.spawn().unwrap();
        let answers = BufReader::new(process.stdout.take().unwrap());
        let mut browser = Self {
            process,
            answers,
            session: None,
            calls: 0,
            events: Vec::new(),
            _profile: profile,
        };
        let mut tab = browser.call("Target.createTarget", json!({ "url": "about:blank" }));
        tab["flatten"] = true.into();
        browser.session = Some(browser.call("Target.attachToTarget", tab)["sessionId"].take());
        for domain in ["Page", "Runtime", "Log", "Network"] {
            browser.call(&format!("{domain}.enable"), json!({}));
        }
        browser
    }

    fn receive(&mut self) -> Value {
        let mut message = Vec::new();
        self.answers.read_until(0, &mut message).unwrap();
        assert_eq!(message.pop(), Some(0), "chromium has ended; is it on the PATH?");
        serde_json::from_slice(&message).unwrap()
    }

    fn call(&mut self, method: &str, params: Value) -> Value {
        self.calls += 1;
        let mut call = json!({ "id": self.calls, "method": method, "params": params });
        if let Some(session) = &self.session {
            call["sessionId"] = session.clone();
        }
        let commands = self.process.stdin.as_mut().unwrap();
        commands.write_all(format!("{call}\0").as_bytes()).unwrap();
        loop {
            let mut message = self.receive();
            if message["id"] == self.calls {
                assert!(message["error"].is_null(), "{method}: {message}");
                return message["result"].take();
            }
            assert_ne!(message["method"], "Page.javascriptDialogOpening", "a name ran as a script");
            self.events.push(message);
        }
    }

    /// Does `start`, and waits until another page is shown, whether it is loaded or was kept.
    fn load(&mut self, start: impl FnOnce(&mut Self)) {
        self.events.clear();
        start(self);
        let is_shown = |event: &Value| {
            event["method"] == "Page.loadEventFired"
                || event["method"] == "Page.frameNavigated"
                    && event["params"]["type"] == "BackForwardCacheRestore"
        };
        while !self.events.iter().any(is_shown) {
            let event = self.receive();
            self.events.push(event);
        }
    }

    pub(super) fn emulate(&mut self, width: u32, scheme: &str) {
        let screen =
            json!({ "width": width, "height": 800, "deviceScaleFactor": 1, "mobile": false });
        self.call("Emulation.setDeviceMetricsOverride", screen);
        let features = [json!({ "name": "prefers-color-scheme", "value": scheme })];
        self.call("Emulation.setEmulatedMedia", json!({ "features": features }));
    }

    pub(super) fn press(&mut self, key: &str) {
        self.call("Input.dispatchKeyEvent", json!({ "type": "keyDown", "key": key }));
    }

    pub(super) fn choose_file(&mut self, selector: &str, file: &Path) {
        let expression = format!("document.querySelector({selector:?})");
        let field = self.call("Runtime.evaluate", json!({ "expression": expression }));
        self.call(
            "DOM.setFileInputFiles",
            json!({ "objectId": field["result"]["objectId"], "files": [file] }),
        );
    }

    pub(super) fn set_time_zone(&mut self, zone: &str) {
        self.call("Emulation.setTimezoneOverride", json!({ "timezoneId": zone }));
    }

    /// As a PNG.
    pub(super) fn screenshot(&mut self) -> Vec<u8> {
        let mut clip = self.call("Page.getLayoutMetrics", json!({}))["cssContentSize"].take();
        (clip["width"], clip["scale"]) = (self.evaluate("innerWidth"), 1.into());
        let picture = self
            .call("Page.captureScreenshot", json!({ "captureBeyondViewport": true, "clip": clip }));
        BASE64_STANDARD.decode(picture["data"].as_str().unwrap()).unwrap()
    }

    /// Every error and console message of the page, and every request but for itself and its site.
    pub(super) fn complaints(&self) -> Vec<&Value> {
        let is_complaint = |event: &&Value| match event["method"].as_str().unwrap_or_default() {
            "Runtime.exceptionThrown" | "Runtime.consoleAPICalled" | "Log.entryAdded" => true,
            "Network.requestWillBeSent" => {
                let url = event["params"]["request"]["url"].as_str().unwrap();
                let page = event["params"]["documentURL"].as_str().unwrap();
                let is_own = ["/arena.js", "/arena.css"].iter().any(|end| url.ends_with(end));
                !(url.starts_with("data:")
                    || url.starts_with("http://127.0.0.1:")
                    || is_own
                    || page == url)
            }
            _ => false,
        };
        self.events.iter().filter(is_complaint).collect()
    }
}

impl Driver for Chromium {
    fn visit(&mut self, url: &str) {
        self.load(|own| drop(own.call("Page.navigate", json!({ "url": url }))));
    }

    fn reload(&mut self) {
        self.load(|own| drop(own.call("Page.reload", json!({}))));
    }

    fn back(&mut self) {
        let history = self.call("Page.getNavigationHistory", json!({}));
        let earlier = &history["entries"][history["currentIndex"].as_u64().unwrap() as usize - 1];
        let entry = json!({ "entryId": earlier["id"] });
        self.load(|own| drop(own.call("Page.navigateToHistoryEntry", entry)));
    }

    fn follow(&mut self, selector: &str) {
        self.load(|own| own.click(selector));
    }

    fn evaluate(&mut self, expression: &str) -> Value {
        let call = json!({
            "expression": expression,
            "includeCommandLineAPI": true, "awaitPromise": true, "returnByValue": true,
        });
        let mut answer = self.call("Runtime.evaluate", call);
        assert!(answer["exceptionDetails"].is_null(), "{expression}: {answer}");
        answer["result"]["value"].take()
    }

    fn click(&mut self, selector: &str) {
        self.evaluate(&format!("$({selector:?}).scrollIntoView({{ block: 'center' }})"));
        let middle = "(box) => ({ x: box.x + box.width / 2, y: box.y + box.height / 2 })";
        let mut event =
            self.evaluate(&format!("({middle})($({selector:?}).getBoundingClientRect())"));
        (event["button"], event["clickCount"]) = ("left".into(), 1.into());
        for kind in ["mousePressed", "mouseReleased"] {
            event["type"] = kind.into();
            self.call("Input.dispatchMouseEvent", event.clone());
        }
    }
}

impl Drop for Chromium {
    /// Chromium quits when its commands end.
    fn drop(&mut self) {
        drop(self.process.stdin.take());
        self.process.wait().ok();
    }
}
