//! Cuts a match into frames, one for each scene, and packs them for `film.js`.
//!
//! A film is JSON, deflated and in Base64. Its `parts` are every distinct shape, and every distinct
//! scene without its shapes. What a viewer sees is a list of parts: the scene, then its shapes. A frame
//! is `[said, change, own]`:
//!
//! - `said` has the lines since the last frame, each after its audience: a seat, -1 for all or -2 for
//!   spectators.
//! - `change` turns the spectators' list into the next: its new length, then pairs of a position and
//!   a part.
//! - `own` has the change of each seat for which that is another, and may be missing.
//!
//! Its `forfeits` are pairs of a frame and the seat whose forfeit is said in it.

use std::collections::{BTreeMap, HashMap};
use std::io::Write;

use arena_core::referee::Abort;
use arena_core::scene::Scene;
use arena_core::{Audience, JournalEvent, Observer, Seat};
use arena_results::render::printable;
use base64::prelude::BASE64_STANDARD;
use flate2::Compression;
use flate2::write::ZlibEncoder;
use serde::Serialize;
use serde_json::value::{RawValue, to_raw_value};

/// A longer match is cut short. A thousand hands of hold'em at a full table need 45,000.
const MOST_FRAMES: usize = 60_000;
/// Of commentary, parts and changes.
const MOST_BYTES: usize = 32 << 20;

/// Watches a match, and aborts it once the film is full.
pub(crate) struct Camera {
    parts: Parts,
    frames: Vec<Frame>,
    /// Since the last frame.
    said: Vec<(i8, String)>,
    forfeits: Vec<(usize, Seat)>,
    seats: usize,
    /// The last frame's scenes: the spectators', then each seat's.
    latest: Vec<Scene>,
    /// The positions of those that are not the spectator's.
    differing: Vec<usize>,
    bytes: usize,
}

#[derive(Serialize)]
struct Frame(
    Vec<(i8, String)>,
    Vec<usize>,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")] BTreeMap<usize, Vec<usize>>,
);

#[derive(Default)]
struct Parts {
    json: Vec<Box<RawValue>>,
    numbers: HashMap<String, usize>,
    bytes: usize,
}

impl Parts {
    fn number(&mut self, part: &impl Serialize) -> usize {
        let json = to_raw_value(part).expect("a scene is plain data");
        *self.numbers.entry(json.get().to_owned()).or_insert_with(|| {
            self.bytes += json.get().len();
            self.json.push(json);
            self.json.len() - 1
        })
    }
}

/// What turns the list of the `earlier` scene into that of `scene`.
fn change(earlier: Option<&Scene>, scene: &Scene, parts: &mut Parts) -> Vec<usize> {
    let caption = |scene: &Scene| {
        let Scene { shapes: _, scores, round, moment, places } = scene;
        Scene {
            shapes: Vec::new(),
            scores: scores.clone(),
            round: round.clone(),
            moment: moment.clone(),
            places: places.clone(),
        }
    };
    let mut change = vec![1 + scene.shapes.len()];
    if earlier.map(caption) != Some(caption(scene)) {
        change.extend([0, parts.number(&caption(scene))]);
    }
    for (index, shape) in scene.shapes.iter().enumerate() {
        if earlier.and_then(|earlier| earlier.shapes.get(index)) != Some(shape) {
            change.extend([1 + index, parts.number(shape)]);
        }
    }
    change
}

impl Camera {
    /// It also follows what each of the first `seats` sees.
    pub(crate) fn new(seats: usize) -> Self {
        let (parts, frames, said, forfeits, latest, differing) = Default::default();
        Self { parts, frames, said, forfeits, seats, latest, differing, bytes: 0 }
    }

    /// The packed film. `is_cut` says that the match went on.
    pub(crate) fn finish(mut self, is_cut: bool) -> String {
        #[derive(Serialize)]
        struct Film {
            parts: Vec<Box<RawValue>>,
            frames: Vec<Frame>,
            forfeits: Vec<(usize, Seat)>,
            has_seats: bool,
            is_cut: bool,
        }
        if self.frames.is_empty() {
            self.take_frame(&|_| Scene::default());
        }
        self.frames.last_mut().into_iter().for_each(|last| last.0.append(&mut self.said));
        let last = self.frames.len() - 1;
        let forfeits = self.forfeits.iter().map(|&(frame, seat)| (frame.min(last), seat)).collect();
        let has_seats = self.seats > 0;
        let film =
            Film { parts: self.parts.json, frames: self.frames, forfeits, has_seats, is_cut };
        let pack = || {
            let mut packer = ZlibEncoder::new(Vec::new(), Compression::new(4));
            packer.write_all(&serde_json::to_vec(&film)?)?;
            packer.finish()
        };
        base64::Engine::encode(&BASE64_STANDARD, pack().expect("it is written to memory"))
    }

    fn take_frame(&mut self, scene: &dyn Fn(Option<Seat>) -> Scene) {
        let viewers = [None].into_iter().chain(Seat::all(self.seats).map(Some));
        let (earlier, scenes) =
            (std::mem::take(&mut self.latest), Vec::from_iter(viewers.map(scene)));
        let mut change_of =
            |viewer: usize| change(earlier.get(viewer), &scenes[viewer], &mut self.parts);
        let public = change_of(0);
        let differing =
            Vec::from_iter((1..scenes.len()).filter(|&viewer| scenes[viewer] != scenes[0]));
        let differs =
            |viewer: &usize| differing.contains(viewer) || self.differing.contains(viewer);
        let own = (1..scenes.len()).filter(differs).map(|viewer| (viewer - 1, change_of(viewer)));
        let own = BTreeMap::from_iter(own.filter(|(_, own)| *own != public));
        (self.latest, self.differing) = (scenes, differing);
        self.bytes += 4 * (public.len() + own.values().map(Vec::len).sum::<usize>());
        self.frames.push(Frame(std::mem::take(&mut self.said), public, own));
    }
}

impl Observer for Camera {
    fn hear(&mut self, event: JournalEvent) -> Result<(), Abort> {
        if let Some((audience, lines)) = commentary(&event) {
            let audience = match audience {
                Audience::All => -1,
                Audience::Spectators => -2,
                Audience::Only(seat) => seat.index() as i8,
            };
            self.bytes += lines.len();
            self.said.push((audience, lines));
        }
        Ok(())
    }

    fn see(&mut self, scene: &dyn Fn(Option<Seat>) -> Scene) -> Result<(), Abort> {
        if self.frames.len() == MOST_FRAMES || self.bytes + self.parts.bytes > MOST_BYTES {
            self.said.clear();
            self.forfeits.retain(|&(frame, _)| frame < self.frames.len());
            return Err(Abort::new("the match is too long to show"));
        }
        self.take_frame(scene);
        Ok(())
    }

    fn forfeited(&mut self, seat: Seat) -> Result<(), Abort> {
        self.forfeits.push((self.frames.len(), seat));
        Ok(())
    }
}

/// The printable lines of an event that is commentary, and not only spacing.
pub(crate) fn commentary(event: &JournalEvent) -> Option<(Audience, String)> {
    let JournalEvent::Commentary(audience, text) = event else { return None };
    let lines = Vec::from_iter(text.trim_end_matches('\n').split('\n').map(printable)).join("\n");
    (!lines.is_empty()).then_some((*audience, lines))
}
