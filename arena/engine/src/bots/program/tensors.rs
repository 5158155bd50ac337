//! Gives a program the very tensors that an environment would give a learner in its seat.

use arena_core::referee::{Abort, Fault, FaultKind, Stop};
use arena_core::tensors::{IndexedAction, Layout, Sight};
use arena_core::{Game, Seat, Word};
use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Map, Value, json};

/// For one program, in one match after another.
#[derive(Default)]
pub(super) struct Encoder {
    /// The game's, once it has been asked for.
    layout: Option<Result<Layout, String>>,
    /// See [`Tensors::remember`](arena_core::tensors::Tensors::remember).
    pub(super) memory: Vec<Word>,
}

impl Encoder {
    fn layout(&mut self, game: &dyn Game) -> Result<&Result<Layout, String>, Abort> {
        let layout = self.layout.take().map_or_else(|| game.layout(), Ok)?;
        Ok(self.layout.insert(layout))
    }

    /// The answer to `layout`.
    pub(super) fn describe(&mut self, game: &dyn Game) -> Result<String, Abort> {
        Ok(match self.layout(game)? {
            Ok(layout) => json!({ "layout": layout }),
            Err(why) => json!({ "reason": why }),
        }
        .to_string())
    }

    /// The answer to `tensors`, for `views` that have the same legal actions.
    pub(super) fn encode(
        &mut self,
        game: &dyn Game,
        seat: Seat,
        views: &[&[Word]],
    ) -> Result<String, Stop> {
        self.layout(game)?;
        let Some(Ok(layout)) = &self.layout else {
            return Err(Fault::new(
                FaultKind::Protocol,
                "it asked for tensors in a game that has none",
            )
            .into());
        };
        let (mut values, mut legal) = (vec![0.0; views.len() * layout.size()], Vec::new());
        for (view, own) in views.iter().zip(values.chunks_exact_mut(layout.size())) {
            legal.clear();
            game.encode(layout, Sight { seat, view, memory: &self.memory }, own, &mut legal)?;
        }
        let by_name = |names: Vec<String>, legal: &[IndexedAction]| {
            Value::Object(
                names.into_iter().zip(legal).map(|(name, it)| (name, it.index.into())).collect(),
            )
        };
        let parts = game.parts(views[0]);
        let indices = if parts.is_empty() {
            by_name(
                game.format_actions(
                    seat,
                    views[0],
                    &Vec::from_iter(legal.iter().map(|it| it.action)),
                ),
                &legal,
            )
        } else {
            let each = parts.into_iter().zip(legal.chunk_by(|a, b| a.part == b.part));
            Map::from_iter(each.map(|(part, legal)| (part.name, by_name(part.names, legal)))).into()
        };
        let bytes = Vec::from_iter(values.iter().flat_map(|value| value.to_le_bytes()));
        Ok(format!(r#"{{"observations":"{}","indices":{indices}}}"#, BASE64_STANDARD.encode(bytes)))
    }
}
