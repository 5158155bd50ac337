//! The text protocol of programs, as `docs/reference/protocol.md` describes it: one line of JSON for
//! each call, and one in answer.

use std::collections::HashMap;
use std::time::Duration;

use arena_core::params::{Kind, ParamSpec};
use arena_core::referee::{Fault, FaultKind, Probabilities};
use arena_core::{Action, Game, Legal, PERFECT_INFORMATION, Part, Seat, Seed, Word, text};
use arena_sdk::manifest::RESERVED_PARAMS;
use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Map, Value, json};

use crate::bots::connection::Greeting;
use crate::bots::runtime::MatchStart;
use crate::games::{self, GameSource};
use crate::menu::Menu;
use crate::worker::{BotSettings, words};

pub(super) const VERSION: u32 = 1;

/// 53 bits survive any JSON reader.
pub(super) fn number(seed: Seed) -> u64 {
    seed.0[0] >> 11
}

/// If it `has_kept` its bulky files, those are left out.
pub(super) fn start(
    start @ &MatchStart { context, seat, seed, ref role, settings, limits, .. }: &MatchStart<'_>,
    has_kept: bool,
) -> Value {
    let (game, game_name) = (&context.game, &context.config.game.name);
    let info = game.info();
    let mut message = json!({
        "type": "start", "protocol": VERSION, "game": game_name, "family": info.family,
        "tags": info.tags,
        "seat": seat.index(), "seats": info.seats(), "role": role,
        "seed": number(seed),
        "limits": {
            "move_time_ms": limits.move_time.as_millis(), "match_time_ms": limits.match_time.as_millis(),
            "memory": limits.memory,
        },
        "rules": game.rules_as_json(seat),
    });
    if let Some(params) = settings.map(|it| params(it, role, has_kept)).filter(|it| !it.is_empty())
    {
        message["params"] = params.into();
    }
    if let Some(question) = offered(start) {
        message["offers"] = json!([question]);
    }
    message
}

/// The question that makes looking ahead quicker in this game, if there is one.
pub(super) fn offered(start: &MatchStart<'_>) -> Option<&'static str> {
    let game = &start.context.config.game;
    match game.source() {
        _ if !start.context.game.info().answers_to(PERFECT_INFORMATION) => None,
        Some(GameSource::Program { .. }) => Some("rules"),
        _ => games::has_cheap_steps(game).then_some("survey"),
    }
}

fn params(settings: &BotSettings, role: &str, has_kept: bool) -> Map<String, Value> {
    let of_role = settings.by_role.iter().find(|own| own.0 == role).map(|own| &own.1);
    let is_kept =
        |name| has_kept && of_role.is_none() && settings.bulky_files().any(|it| it.0 == name);
    let typed = |(name, value): (&str, &[u8])| {
        let value = match settings.kinds.iter().find(|own| own.0 == name).map(|own| &own.1) {
            Some(Kind::File) => BASE64_STANDARD.encode(value).into(),
            kind => kind.unwrap_or(&Kind::Text).as_json(value),
        };
        (name.to_owned(), value)
    };
    of_role.unwrap_or(&settings.values).iter().filter(|it| !is_kept(it.0)).map(typed).collect()
}

pub(super) fn describe() -> String {
    json!({ "type": "describe", "protocol": VERSION }).to_string()
}

pub(super) const FORK: &str = r#"{"type":"fork"}"#;

pub(super) fn end(payoff: Option<f64>) -> String {
    let payoff = payoff.map(|payoff| format!(r#","payoff":{}"#, json!(payoff)));
    format!(r#"{{"type":"end"{}}}"#, payoff.unwrap_or_default())
}

/// `None` if the bot has no bulky files.
pub(super) fn keep(settings: &BotSettings) -> Option<String> {
    let files = settings
        .bulky_files()
        .map(|(name, file)| (name.to_owned(), BASE64_STANDARD.encode(file).into()));
    let files = Map::from_iter(files);
    (!files.is_empty()).then(|| json!({ "type": "keep", "params": files }).to_string())
}

pub(super) fn observe(view: &str) -> String {
    format!(r#"{{"type":"observe","view":{view}}}"#)
}

pub(super) fn view(
    game: &dyn Game,
    seat: Seat,
    view: &[Word],
    omitted: &[String],
) -> Result<String, Fault> {
    if omitted.iter().any(|name| name == "*") {
        return Ok("null".to_owned());
    }
    game.view_as_line(seat, view, omitted)
        .map_err(|why| Fault::new(FaultKind::Protocol, why.to_string()))
}

/// Puts a further field at the end of `message`.
pub(super) fn add(message: &mut String, name: &str, value: &Value) {
    message.insert_str(message.len() - 1, &format!(r#","{name}":{value}"#));
}

/// One move, with all its parts.
pub(super) struct Decision<'a> {
    pub(super) game: &'a dyn Game,
    seat: Seat,
    pub(super) view: &'a [Word],
    legal: Legal<'a>,
    menu: Menu,
}

impl<'a> Decision<'a> {
    pub(super) fn new(game: &'a dyn Game, seat: Seat, view: &'a [Word], legal: Legal<'a>) -> Self {
        Self { game, seat, view, legal, menu: Menu::of(game, seat, view, game.menu(legal)) }
    }

    /// `clock` is what is in the bank, and the increment.
    pub(super) fn message(
        &self,
        kind: &str,
        clock: Option<[Duration; 2]>,
        omitted: &[String],
    ) -> Result<String, Fault> {
        let clock = clock.map(|times| times.map(|time| time.as_millis()));
        let clock = clock.map(|[left, added]| {
            format!(r#","clock":{{"left_ms":{left},"increment_ms":{added}}}"#)
        });
        let view = view(self.game, self.seat, self.view, omitted)?;
        Ok(format!(
            r#"{{"type":"{kind}","view":{view},"legal":{}{}}}"#,
            serde_json::to_string(&self.menu).expect("they are strings"),
            clock.unwrap_or_default()
        ))
    }

    /// Asks how it would choose with each of `views`, which have this move's legal actions.
    pub(super) fn ask_probabilities(
        &self,
        views: &[&[Word]],
        omitted: &[String],
    ) -> Result<String, Fault> {
        let views = views.iter().map(|own| view(self.game, self.seat, own, omitted));
        let (views, legal) = (views.collect::<Result<Vec<_>, _>>()?.join(","), json!(self.menu));
        Ok(format!(r#"{{"type":"probabilities","views":[{views}],"legal":{legal}}}"#))
    }

    /// Reads the answer to that, for so many `views`.
    pub(super) fn probabilities(
        &self,
        Answer(answer): Answer,
        views: usize,
    ) -> Result<Option<Vec<Probabilities>>, Fault> {
        let Some(reported) = answer.get("probabilities") else { return Ok(None) };
        let wrong = || {
            Fault::new(
                FaultKind::Protocol,
                "its `probabilities` must have an object of numbers for each view",
            )
        };
        let mut actions = HashMap::new();
        let mut shares = Vec::new();
        for own in reported.as_array().filter(|it| it.len() == views).ok_or_else(wrong)? {
            let pairs = own.as_object().ok_or_else(wrong)?.iter().map(|(name, share)| {
                let action = actions.entry(name).or_insert_with(|| self.named(name)).clone()?;
                Ok((action, share.as_f64().ok_or_else(wrong)?))
            });
            shares.push(Probabilities::new(pairs.collect::<Result<_, Fault>>()?)?);
        }
        Ok(Some(shares))
    }

    /// The move `actions`, as a program would give it.
    pub(super) fn written(&self, actions: &[Action]) -> Value {
        self.menu.write(actions, |action| self.game.format_action(self.seat, self.view, action))
    }

    /// The answer to `read`, which asks whether a `text` is a legal move. Nothing is guessed or repaired.
    pub(super) fn read(&self, question: &Map<String, Value>) -> String {
        let typed = question.get("text").map(words).unwrap_or_default();
        let actions = match &self.menu {
            Menu::Whole(whole) => self.spelt_out(whole, typed.trim()).map(|action| vec![action]),
            menu => menu.read(&serde_json::from_str(&typed).unwrap_or_else(|_| typed.into())),
        };
        match actions {
            Ok(actions) => json!({ "move": self.written(&actions) }),
            Err(reason) => json!({ "reason": reason }),
        }
        .to_string()
    }

    /// The legal action whose whole name is `typed`. Letter case may differ, unless that leaves a doubt.
    fn spelt_out(&self, whole: &Part, typed: &str) -> Result<Action, String> {
        let Self { game, seat, view, legal, .. } = *self;
        let is_alike = |name: &str| name.to_lowercase() == typed.to_lowercase();
        let listed =
            Vec::from_iter(whole.names.iter().zip(&whole.actions).filter(|it| is_alike(it.0)));
        let exact = listed.iter().find(|it| it.0 == typed);
        if let Some(&(_, &action)) = exact.or(listed.first().filter(|_| listed.len() == 1)) {
            return Ok(action);
        }
        // A menu may leave out some that are legal, such as most sizes of a bet.
        let parsed = game.parse_action(seat, view, legal, typed).ok();
        let is_offered = || game.offer(seat, view, legal).iter().any(|name| is_alike(name));
        parsed
            .filter(|&it| is_alike(&game.format_action(seat, view, it)) || is_offered())
            .ok_or_else(|| format!("`{}` is not a legal action", text::excerpt(typed)))
    }

    /// The whole move that has this name.
    fn named(&self, name: &str) -> Result<Action, Fault> {
        if let Menu::Whole(whole) = &self.menu
            && let Some(index) = whole.names.iter().position(|own| own == name)
        {
            return Ok(whole.actions[index]);
        }
        let parsed = self.game.parse_answer(self.seat, self.view, self.legal, name);
        parsed.map_err(|why| Fault::new(FaultKind::Illegal, why.0))
    }

    /// Returns the first action, and puts those of any further parts into `later`, the last first.
    pub(super) fn action(
        &self,
        Answer(answer): Answer,
        later: &mut Vec<Action>,
    ) -> Result<Action, Fault> {
        let illegal = |why| Fault::new(FaultKind::Illegal, why);
        match (&self.menu, answer.get("action")) {
            (Menu::Whole(_), Some(Value::String(chosen))) => self.named(chosen),
            (Menu::InParts(_), Some(given)) => {
                *later = self.menu.read(given).map_err(illegal)?;
                later.reverse();
                Ok(later.pop().expect("such a move has a part"))
            }
            (_, None) if let Some(why) = answer.get("illegal") => Err(illegal(words(why))),
            (menu, _) => {
                let written = text::excerpt(&Value::Object(answer).to_string());
                let each = if let Menu::InParts(_) = menu { " for each part" } else { "" };
                let detail = format!(
                    "it wrote `{written}`, which has no \"action\" with a name in it{each}"
                );
                Err(Fault::new(FaultKind::Protocol, detail))
            }
        }
    }
}

/// What a program wrote in answer.
pub(super) struct Answer(pub(super) Map<String, Value>);

impl Answer {
    /// Its fields, if it is a question and not yet the action.
    pub(super) fn question(&self) -> Option<&Map<String, Value>> {
        (self.0.contains_key("ask") && !self.0.contains_key("action")).then_some(&self.0)
    }

    pub(super) fn flag(&self, field: &str) -> Option<bool> {
        self.0.get(field).and_then(Value::as_bool)
    }

    /// Of an answer to `start`.
    pub(super) fn greeting(&self) -> Greeting {
        let flag = |field| self.flag(field);
        Greeting {
            refusal: self.0.get("refuse").map(words),
            is_clocked: flag("clocked") == Some(true),
            is_unrepeatable: flag("repeatable") == Some(false),
            is_briefed: flag("briefed") == Some(true),
            service: self.0.get("service").map(words).filter(|service| !service.is_empty()),
            forks: flag("forks") == Some(true),
            drew_chance: flag("setup_chance"),
            ..Greeting::default()
        }
    }

    /// The names that it lists in this `field`.
    pub(super) fn names(&self, field: &str) -> Vec<String> {
        self.0.get(field).and_then(Value::as_array).into_iter().flatten().map(words).collect()
    }

    /// The parameters that it declares, in answer to `describe`.
    pub(super) fn params(mut self) -> Result<Vec<ParamSpec>, String> {
        if let Some(reason) = self.0.get("refuse") {
            return Err(format!("it refuses to play: {}", words(reason)));
        }
        let declared = self.0.remove("params").map(serde_json::from_value).transpose();
        let params = ParamSpec::declared(
            declared.map_err(|why| format!("its `params`: {why}"))?.unwrap_or_default(),
        )?;
        match params.iter().find(|it| RESERVED_PARAMS.contains(&text::normalise(&it.name).as_str()))
        {
            Some(own) => Err(format!("the arena keeps the parameter `{}` for itself", own.name)),
            None => Ok(params),
        }
    }
}
