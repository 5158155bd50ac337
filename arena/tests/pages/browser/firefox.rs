//! Drives headless Firefox by Marionette, which listens on a free port of the loopback address.
//!
//! The protocol is at <https://firefox-source-docs.mozilla.org/remote/marionette/Protocol.html>.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{Ipv4Addr, TcpStream};
use std::process::{Child, Command, Stdio};

use serde_json::{Value, json};

use super::Driver;
use crate::support::server::eventually;

/// Firefox looks up no name and asks no service. Marionette switches off more, but only once it runs.
const PREFERENCES: &str = r#"
user_pref("marionette.port", 0);
user_pref("network.dns.disabled", true);
user_pref("network.trr.mode", 5);
user_pref("network.proxy.type", 0);
user_pref("network.captive-portal-service.enabled", false);
user_pref("network.connectivity-service.enabled", false);
user_pref("app.normandy.enabled", false);
user_pref("browser.newtabpage.enabled", false);
user_pref("browser.region.network.url", "");
user_pref("browser.startup.page", 0);
user_pref("datareporting.policy.dataSubmissionEnabled", false);
user_pref("dom.push.connection.enabled", false);
user_pref("extensions.update.enabled", false);
user_pref("media.gmp-manager.updateEnabled", false);
user_pref("services.settings.server", "data:,#remote-settings-dummy/v1");
"#;

pub(super) struct Firefox {
    process: Child,
    /// `None` until Firefox listens.
    line: Option<BufReader<TcpStream>>,
    calls: u64,
    profile: tempfile::TempDir,
}

impl Firefox {
    pub(super) fn start() -> Self {
        let profile = tempfile::tempdir().unwrap();
        std::fs::write(profile.path().join("user.js"), PREFERENCES).unwrap();
        let mut command = Command::new("timeout");
        command.args([
            "300",
            "firefox-esr",
            "--headless",
            "--marionette",
            "--no-remote",
            "--profile",
        ]);
        // With this variable, Firefox ends rather than connect to another machine.
        command
            .arg(profile.path())
            .env("HOME", profile.path())
            .env("MOZ_DISABLE_NONLOCAL_CONNECTIONS", "1");
        command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null());
        let mut own = Self { process: command.spawn().unwrap(), line: None, calls: 0, profile };
        let port = eventually(|| {
            assert!(
                own.process.try_wait().unwrap().is_none(),
                "firefox-esr has ended; is it on the PATH?"
            );
            std::fs::read_to_string(own.profile.path().join("MarionetteActivePort"))
                .ok()?
                .trim()
                .parse()
                .ok()
        });
        own.line = Some(BufReader::new(TcpStream::connect((Ipv4Addr::LOCALHOST, port)).unwrap()));
        assert_eq!(own.receive()["marionetteProtocol"], 3);
        own.call("WebDriver:NewSession", json!({}));
        own
    }

    /// Each message is its length in bytes, a colon and JSON.
    fn receive(&mut self) -> Value {
        let (line, mut length) = (self.line.as_mut().unwrap(), Vec::new());
        line.read_until(b':', &mut length).unwrap();
        assert_eq!(length.pop(), Some(b':'), "firefox-esr has ended");
        let mut message = vec![0; String::from_utf8(length).unwrap().parse().unwrap()];
        line.read_exact(&mut message).unwrap();
        serde_json::from_slice(&message).unwrap()
    }

    fn send(&mut self, command: &str, parameters: &Value) -> std::io::Result<()> {
        self.calls += 1;
        let message = json!([0, self.calls, command, parameters]).to_string();
        let line = self.line.as_mut().ok_or(std::io::ErrorKind::NotConnected)?;
        line.get_mut().write_all(format!("{}:{message}", message.len()).as_bytes())
    }

    /// The answer is `[1, number, error, result]`.
    fn call(&mut self, command: &str, parameters: Value) -> Value {
        self.send(command, &parameters).unwrap();
        let mut answer = self.receive();
        assert!(answer[1] == self.calls && answer[2].is_null(), "{command} {parameters}: {answer}");
        answer[3]["value"].take()
    }
}

/// Each command waits for the page to which it leads.
impl Driver for Firefox {
    fn visit(&mut self, url: &str) {
        self.call("WebDriver:Navigate", json!({ "url": url }));
    }

    fn reload(&mut self) {
        self.call("WebDriver:Refresh", json!({}));
    }

    fn back(&mut self) {
        self.call("WebDriver:Back", json!({}));
    }

    /// A click waits only for a page that begins to load within 50 ms.
    fn follow(&mut self, selector: &str) {
        let earlier = self.evaluate("performance.timeOrigin");
        self.click(selector);
        let loaded = "document.readyState == 'complete' && performance.timeOrigin";
        eventually(|| Some(self.evaluate(loaded)).filter(|now| now.is_number() && *now != earlier));
    }

    fn evaluate(&mut self, expression: &str) -> Value {
        let script = format!(
            "const $ = (selector, within = document) => within.querySelector(selector);
            const $$ = (selector, within = document) => [...within.querySelectorAll(selector)];
            return ({expression});"
        );
        self.call("WebDriver:ExecuteScript", json!({ "script": script, "args": [] }))
    }

    fn click(&mut self, selector: &str) {
        let found = self
            .call("WebDriver:FindElement", json!({ "using": "css selector", "value": selector }));
        let id = found.as_object().unwrap().values().next().unwrap();
        self.call("WebDriver:ElementClick", json!({ "id": id }));
    }
}

impl Drop for Firefox {
    fn drop(&mut self) {
        if self.send("Marionette:Quit", &json!({ "flags": ["eForceQuit"] })).is_ok() {
            self.process.wait().ok();
        }
    }
}
