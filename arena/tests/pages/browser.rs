//! Uses pages in a headless browser: Chromium or, for reloads and Back, Firefox too.

#![allow(dead_code, reason = "each test program uses a part")]

mod chromium;
mod firefox;

use std::any::Any;
use std::path::Path;

use serde_json::Value;

use self::chromium::Chromium;
use self::firefox::Firefox;

/// Would end a script element, an attribute and a comment, and would load a picture.
pub(crate) const HOSTILE: &str = "<script>alert(1)</script>\"'--><img src=x onerror=alert(2)><!--";

/// What both browsers can do. See the methods of [`Browser`].
trait Driver: Any {
    fn visit(&mut self, url: &str);
    fn reload(&mut self);
    fn back(&mut self);
    fn follow(&mut self, selector: &str);
    fn evaluate(&mut self, expression: &str) -> Value;
    fn click(&mut self, selector: &str);
}

pub(crate) struct Browser {
    driver: Box<dyn Driver>,
    screen: (u32, &'static str),
}

impl Browser {
    /// Starts Chromium.
    pub(crate) fn start() -> Self {
        Self::of(Chromium::start())
    }

    /// Starts Firefox, which cannot [`emulate`](Self::emulate), [`press`](Self::press) or
    /// [`check_looks`](Self::check_looks).
    pub(crate) fn firefox() -> Self {
        Self::of(Firefox::start())
    }

    fn of(driver: impl Driver) -> Self {
        Self { driver: Box::new(driver), screen: (1200, "light") }
    }

    #[track_caller]
    fn chromium(&mut self) -> &mut Chromium {
        (self.driver.as_mut() as &mut dyn Any).downcast_mut().expect("only Chromium can do this")
    }

    pub(crate) fn open(&mut self, page: &Path) {
        self.visit(&format!("file://{}", page.display()));
    }

    pub(crate) fn visit(&mut self, url: &str) {
        self.driver.visit(url);
        self.settle();
    }

    pub(crate) fn reload(&mut self) {
        self.driver.reload();
        self.settle();
    }

    /// Goes back to another page.
    pub(crate) fn back(&mut self) {
        self.driver.back();
        self.settle();
    }

    /// Clicks a link to another page.
    pub(crate) fn follow(&mut self, selector: &str) {
        self.driver.follow(selector);
        self.settle();
    }

    /// `scheme` is `light` or `dark`.
    pub(crate) fn emulate(&mut self, width: u32, scheme: &'static str) {
        self.screen = (width, scheme);
        self.chromium().emulate(width, scheme);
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
        self.driver.evaluate(expression)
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
        self.driver.click(selector);
    }

    pub(crate) fn press(&mut self, key: &str) {
        self.chromium().press(key);
    }

    /// Picks a file in a form.
    pub(crate) fn choose_file(&mut self, selector: &str, file: &Path) {
        self.chromium().choose_file(selector, file);
    }

    pub(crate) fn set_time_zone(&mut self, zone: &str) {
        self.chromium().set_time_zone(zone);
    }

    /// Saves a picture of the whole page as `name.png`, if `ARENA_SCREENSHOTS` names a folder for that.
    pub(crate) fn photograph(&mut self, name: &str) {
        if let Some(folder) = std::env::var_os("ARENA_SCREENSHOTS") {
            let picture = self.chromium().screenshot();
            std::fs::write(Path::new(&folder).join(format!("{name}.png")), picture).unwrap();
        }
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
        let complaints = self.chromium().complaints();
        assert!(complaints.is_empty(), "{complaints:#?}");
    }
}
