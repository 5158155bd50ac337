//! Drives headless Chromium by its DevTools protocol, over a pair of pipes.

#![allow(dead_code, reason = "each test program uses a part")]

use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::process::{Child, ChildStdout, Command, Stdio};

use serde_json::{Value, json};

/// Would end a script element, an attribute and a comment, and would load a picture.
pub(crate) const HOSTILE: &str = "<script>alert(1)</script>\"'--><img src=x onerror=alert(2)><!--";

/// Chromium takes commands on descriptor 3 and answers on 4. It cannot sandbox itself as root.
const LAUNCH: &str = r#"
    if [ "$(id -u)" = 0 ]; then set -- "$@" --no-sandbox; fi
    exec timeout 300 chromium --headless --disable-gpu --disable-quic --no-first-run \
        --disable-background-networking --disable-component-update --disable-sync \
        --remote-debugging-pipe "$@" 3<&0 4>&1 </dev/null >/dev/null"#;

pub(crate) struct Browser {
    process: Child,
    answers: BufReader<ChildStdout>,
    session: Option<Value>,
    calls: u64,
    screen: (u32, &'static str),
    /// Since the page was opened.
    events: Vec<Value>,
    _profile: tempfile::TempDir,
}

impl Browser {
    pub(crate) fn start() -> Self {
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
            screen: (1200, "light"),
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

    pub(crate) fn open(&mut self, page: &Path) {
        self.visit(&format!("file://{}", page.display()));
    }

    pub(crate) fn visit(&mut self, url: &str) {
        self.load(|browser| drop(browser.call("Page.navigate", json!({ "url": url }))));
    }

    /// Clicks a link to another page.
    pub(crate) fn follow(&mut self, selector: &str) {
        self.load(|browser| browser.click(selector));
    }

    fn load(&mut self, start: impl FnOnce(&mut Self)) {
        self.events.clear();
        start(self);
        while !self.events.iter().any(|event| event["method"] == "Page.loadEventFired") {
            let event = self.receive();
            self.events.push(event);
        }
        self.settle();
    }

    /// `scheme` is `light` or `dark`.
    pub(crate) fn emulate(&mut self, width: u32, scheme: &'static str) {
        self.screen = (width, scheme);
        let screen =
            json!({ "width": width, "height": 800, "deviceScaleFactor": 1, "mobile": false });
        self.call("Emulation.setDeviceMetricsOverride", screen);
        let features = [json!({ "name": "prefers-color-scheme", "value": scheme })];
        self.call("Emulation.setEmulatedMedia", json!({ "features": features }));
        self.settle();
    }

    /// Waits for the charts to be resized and painted.
    fn settle(&mut self) {
        for _ in 0..3 {
            self.evaluate("new Promise(requestAnimationFrame)");
        }
    }

    /// The value of a JavaScript expression, in which `$` finds an element and `$$` all of them.
    pub(crate) fn evaluate(&mut self, expression: &str) -> Value {
        let call = json!({
            "expression": expression,
            "includeCommandLineAPI": true, "awaitPromise": true, "returnByValue": true,
        });
        let mut answer = self.call("Runtime.evaluate", call);
        assert!(answer["exceptionDetails"].is_null(), "{expression}: {answer}");
        answer["result"]["value"].take()
    }

    /// Waits until an expression is true.
    #[track_caller]
    pub(crate) fn wait_for(&mut self, expression: &str) {
        crate::support::server::eventually(|| {
            (self.evaluate(&format!("Boolean({expression})")) == true).then_some(())
        });
    }

    pub(crate) fn text(&mut self, selector: &str) -> String {
        self.evaluate(&format!("$({selector:?}).textContent")).as_str().unwrap().to_owned()
    }

    /// Clicks the middle of an element with the mouse.
    pub(crate) fn click(&mut self, selector: &str) {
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

    pub(crate) fn press(&mut self, key: &str) {
        self.call("Input.dispatchKeyEvent", json!({ "type": "keyDown", "key": key }));
    }

    /// Gives a field a value, as its user would.
    pub(crate) fn set(&mut self, selector: &str, property: &str, value: impl Into<Value>) {
        self.evaluate(&format!("$({selector:?}).{property} = {}", value.into()));
        for event in ["input", "change"] {
            self.evaluate(&format!("$({selector:?}).dispatchEvent(new Event('{event}'))"));
        }
        self.settle();
    }

    /// At each width and in each scheme: nothing sticks out, and every chart fits and has its colours.
    #[track_caller]
    pub(crate) fn check_looks(&mut self) {
        const FIRST_LINE_IS_DRAWN: &str = "$$('.chart').every((chart) => {
        const canvas = $('canvas', chart), ink = getComputedStyle($('.entry svg', chart)).color;
        const copy = new OffscreenCanvas(canvas.width, canvas.height).getContext('2d');
        copy.drawImage(canvas, 0, 0);
        const { data } = copy.getImageData(0, 0, canvas.width, canvas.height);
        const has = (at) => data[at + 3] == 255 && ink == `rgb(${data.slice(at, at + 3).join(', ')})`;
        return canvas.clientWidth == chart.clientWidth && data.some((_, at) => at % 4 == 0 && has(at));
    })";
        let own = self.screen;
        for (width, scheme, page) in
            [(1200, "light", "rgb(245, 246, 248)"), (320, "dark", "rgb(16, 19, 24)")]
        {
            self.emulate(width, scheme);
            let overflow = "$('html').scrollWidth - $('html').clientWidth";
            assert_eq!(self.evaluate(overflow), 0, "at {width}");
            assert_eq!(self.evaluate("getComputedStyle($('body')).backgroundColor"), page);
            assert_eq!(self.evaluate(FIRST_LINE_IS_DRAWN), true, "in {scheme}");
        }
        self.emulate(own.0, own.1);
        assert!(self.complaints().is_empty(), "{:#?}", self.complaints());
    }

    /// Every error and console message of the page, and every request but for itself and its site.
    fn complaints(&self) -> Vec<&Value> {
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

impl Drop for Browser {
    /// Chromium quits when its commands end.
    fn drop(&mut self) {
        drop(self.process.stdin.take());
        self.process.wait().ok();
    }
}
