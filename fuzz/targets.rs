//! The parsers to fuzz, and valid inputs to start from. Each must refuse its input or accept it,
//! without a panic, and what it accepts must be playable.

use std::sync::LazyLock;

use arena_abi::LibHeader;
use arena_algorithms::solving::policy_file;
use arena_games::generic::{Description, Facts};
use arena_games::holdem::{Holdem, phh};
use arena_games::params::{Spec, Values};
use arena_games::scene::Scene;
use arena_games::simulation::PerfectInformation;
use arena_games::tree::Tree;
use arena_games::{
    Applied, Family, Game, Journal, Legal, Rng, Seat, Step, Word, catalog, matrix, text,
};
use arena_sdk::host::{NoStart, Plugin};
use arena_sdk::manifest::{BotInfo, Manifest};

pub(crate) struct Target {
    pub(crate) name: &'static str,
    pub(crate) seeds: fn() -> Vec<Vec<u8>>,
    /// Returns whether the input was accepted.
    pub(crate) read: fn(&[u8]) -> bool,
}

/// The contents of files, by their paths in the repository.
macro_rules! files {
    ($($path:literal),+) => { || vec![$(include_bytes!(concat!("../", $path)).to_vec()),+] };
}

pub(crate) const TARGETS: &[Target] = &[
    Target { name: "spec", seeds: specs, read: spec },
    Target {
        name: "efg",
        seeds: files!(
            "examples/games/auction.efg",
            "examples/games/inspection.efg",
            "examples/games/threat.efg"
        ),
        read: |input| setting("efg", "file", input),
    },
    Target {
        name: "nfg",
        seeds: files!(
            "examples/games/chicken.nfg",
            "examples/games/coordination.nfg",
            "examples/games/no-saddle.nfg"
        ),
        read: |input| setting("nfg", "file", input),
    },
    Target {
        name: "position",
        seeds: || vec!["dd..d.ddd..djd..ddd..d.d..d.... j".into()],
        read: |input| setting("onca", "position", input),
    },
    Target {
        name: "tactics",
        seeds: files!("plugin-api/games/src/tactics/standard.toml"),
        read: |input| setting("tactics", "rules", input),
    },
    Target {
        name: "fis",
        seeds: files!(
            "plugins/fuzzy/systems/preflop-calm.fis",
            "plugins/fuzzy/tests/data/shapes.fis"
        ),
        read: |input| FIS.with(|fis| fis.read(input)),
    },
    Target {
        name: "automaton",
        seeds: || vec!["C01 D22 D33/D4-4 C01".into()],
        read: |input| AUTOMATON.with(|table| table.read(input)),
    },
    Target { name: "policy", seeds: files!("plugins/cfr/tests/data/kuhn-v1.toml"), read: policy },
    Target { name: "description", seeds: || vec![DESCRIPTION.into()], read: description },
    Target { name: "facts", seeds: || vec![FACTS.into()], read: facts },
    Target {
        name: "scene",
        seeds: files!("arena/tests/fixtures/games/every-shape.json"),
        read: scene,
    },
    Target { name: "manifest", seeds: manifests, read: manifest },
    Target { name: "phh", seeds: hands, read: hand },
    Target { name: "action", seeds: actions, read: action },
    Target { name: "rules", seeds: encoded_rules, read: rules },
    Target { name: "view", seeds: encoded_views, read: view },
];

/// One game of each family, and a moment of it at which a seat must act.
struct Sample {
    game: Box<dyn Game>,
    seat: Seat,
    view: Vec<Word>,
    legal: Vec<[Word; 2]>,
}

static SAMPLES: LazyLock<Vec<Sample>> = LazyLock::new(|| {
    let sample = |spec| {
        let (game, mut moment) = (catalog::build(spec, 3).unwrap(), None);
        walk(game.as_ref(), 5, |seat, view, legal| {
            if !legal.as_words().is_empty() {
                moment = Some((seat, view.to_vec(), legal.as_words().to_vec()));
            }
        });
        let (seat, view, legal) = moment.unwrap();
        Sample { game, seat, view, legal }
    };
    ["rps", "holdem", "kuhn", "onca", "tactics"].map(sample).into()
});

/// The first byte of a binary input picks a sample.
fn split(input: &[u8]) -> (&'static Sample, &[u8]) {
    let (choice, rest) = input.split_first().unwrap_or((&0, &[]));
    (&SAMPLES[usize::from(*choice) % SAMPLES.len()], rest)
}

fn for_each_sample(rest: impl Fn(&Sample) -> Vec<u8>) -> Vec<Vec<u8>> {
    SAMPLES.iter().zip(0..).map(|(sample, choice)| [vec![choice], rest(sample)].concat()).collect()
}

fn bytes(words: &[Word]) -> Vec<u8> {
    words.iter().flat_map(|word| word.to_le_bytes()).collect()
}

fn words(bytes: &[u8]) -> Vec<Word> {
    bytes.as_chunks().0.iter().copied().map(Word::from_le_bytes).collect()
}

fn names(game: &dyn Game) -> Vec<String> {
    vec!["bot".to_owned(); game.info().seats()]
}

/// Plays some steps at random, with commentary.
fn walk(game: &dyn Game, steps: usize, mut visit: impl FnMut(Seat, &[Word], Legal<'_>)) {
    let (names, mut ignore, mut rng) = (names(game), |_| Ok(()), Rng::new(1));
    let (mut state, mut journal) = (game.start(rng.seed()), Journal::new(&names, &mut ignore));
    for _ in 0..steps {
        match state.next(&mut journal) {
            Step::Act { seat, view, legal } => {
                visit(seat, view, legal);
                let action = legal.random(&mut rng);
                assert_eq!(state.apply(action, &mut journal), Ok(Applied::Exactly));
            }
            Step::Observe { seat, view } => visit(seat, view, Legal::new(&[])),
            Step::Over => break,
        }
    }
}

fn try_out(game: Box<dyn Game>) {
    assert!(decodes(game.info().family, game.rules(), None));
    game.rules_as_json(Seat::new(0));
    let (names, mut step) = (names(game.as_ref()), 0);
    walk(game.as_ref(), 40, |seat, view, legal| {
        step += 1;
        if step % 13 == 1 {
            game.draw(seat, view, &names).unwrap();
            game.view_as_json(seat, view).unwrap();
            if let Some(action) = legal.iter().next() {
                let name = game.format_action(seat, view, action);
                assert_eq!(game.parse_action(seat, view, legal, &name), Ok(action), "`{name}`");
            }
        }
    });
}

fn specs() -> Vec<Vec<u8>> {
    let of_game = |game: &'static catalog::Listing| {
        let settings = game.edge_cases.iter().map(|(_, settings)| settings).chain([&game.example]);
        settings.map(|settings| format!("{}:{settings}", game.name).into_bytes())
    };
    let more = [
        "holdem:seats=3,stack=200,blinds=5/10/20/40,ante=1/5,level-hands=2,rebuys=2,add-on=3",
        "ipd:payoffs=3/0/5/1",
        "tactics:characters=mage/rogue,start=2,first-mover=1",
    ];
    catalog::games().flat_map(of_game).chain(more.map(Vec::from)).collect()
}

fn spec(input: &[u8]) -> bool {
    catalog::build(&text::decode(input), 2).map(try_out).is_ok()
}

fn setting(game: &str, key: &str, input: &[u8]) -> bool {
    let spec = Spec { name: game.into(), settings: vec![(key.into(), text::decode(input))] };
    catalog::build_from(&spec, 2).map(try_out).is_ok()
}

/// A parameter that a bot parses itself.
struct Parameter {
    plugin: Plugin,
    bot: BotInfo,
    key: &'static str,
    game: Box<dyn Game>,
}

thread_local! {
    static FIS: Parameter =
        Parameter::new(&arena_fuzzy::ARENA_PLUGIN, "fuzzy", "preflop-calm", "holdem");
    static AUTOMATON: Parameter =
        Parameter::new(&arena_classic::ARENA_PLUGIN, "automaton", "table", "ipd");
}

impl Parameter {
    fn new(library: &'static LibHeader, bot: &str, key: &'static str, game: &str) -> Self {
        let plugin = Plugin::open(library).unwrap();
        let manifest = Manifest::parse(&plugin.manifest().unwrap()).unwrap();
        let (bot, game) = (manifest.find(bot).unwrap().clone(), catalog::build(game, 2).unwrap());
        Self { plugin, bot, key, game }
    }

    fn read(&self, input: &[u8]) -> bool {
        let Self { plugin, bot, key, game } = self;
        let settings = [(key.to_string(), text::decode(input))];
        let values = Values::resolve(&bot.params, &settings, |_, text| Ok(text.into())).unwrap();
        let entered = plugin.enter(&bot.name, &values, game.info().family, game.rules());
        let played = entered.and_then(|mut entrant| {
            let mut player = entrant.create(Seat::new(0), Rng::new(1).seed())?;
            walk(game.as_ref(), 20, |seat, view, legal| match legal.as_words() {
                _ if seat != Seat::new(0) => {}
                [] => player.observe(view).unwrap(),
                _ => assert!(legal.contains(player.act(view, legal).unwrap())),
            });
            Ok(())
        });
        assert!(!matches!(played, Err(NoStart::Fault(_))), "{played:?}");
        played.is_ok()
    }
}

fn policy(input: &[u8]) -> bool {
    static KUHN: LazyLock<Tree> = LazyLock::new(|| {
        Tree::decode(Tree::NAME, catalog::build("kuhn", 2).unwrap().rules()).unwrap()
    });
    let Ok(policy) = policy_file::read(&KUHN, &text::decode(input)) else { return false };
    policy_file::read(&KUHN, &policy_file::write(&KUHN, &policy)).unwrap();
    true
}

const DESCRIPTION: &str = r#"{"name": "nim", "about": "Take stones.", "version": "2", "settings": [
    {"name": "stones", "type": "integer", "default": 21, "min": 1, "max": 99},
    {"name": "prize", "type": "real", "default": 0.5, "min": 0},
    {"name": "mode", "type": "choice", "default": "a", "options": ["a", "b"]},
    {"name": "loud", "type": "flag", "default": true}, {"name": "book", "type": "file", "optional": true}]}"#;

fn description(input: &[u8]) -> bool {
    let Ok(game) = Description::parse(&text::decode(input)) else { return false };
    game.settings.iter().for_each(|setting| _ = setting.gene_range());
    game.resolve(&[], |_| Ok(Vec::new())).map(|values| game.settings_as_json(&values)).is_ok()
}

const FACTS: &str = r#"{"seats": [2, 2], "payoffs": [-1, 1.5], "zero_sum": true, "sides": ["x", "o"],
    "perfect_information": true, "score": "elo", "cycles": 10, "most_steps": 500, "step_time": 0.001}"#;

fn facts(input: &[u8]) -> bool {
    let promises = Facts::parse(&text::decode(input)).map(|facts| facts.promises(3));
    promises.map(|it| assert!(it.seats <= Seat::MAX && it.bounds.worst <= it.bounds.best)).is_ok()
}

/// What is accepted reaches the pages as JSON, and must be accepted again.
fn scene(input: &[u8]) -> bool {
    let Ok(scene) = Scene::parse(&text::decode(input)) else { return false };
    Scene::parse(&serde_json::to_string(&scene).unwrap()).unwrap();
    true
}

fn manifests() -> Vec<Vec<u8>> {
    vec![Plugin::open(&arena_fuzzy::ARENA_PLUGIN).unwrap().manifest().unwrap().into()]
}

fn manifest(input: &[u8]) -> bool {
    let defaults = |bot: &BotInfo| drop(Values::resolve(&bot.params, &[], |_, _| Ok(Vec::new())));
    Manifest::parse(&text::decode(input)).map(|it| it.bots.iter().for_each(defaults)).is_ok()
}

fn hands() -> Vec<Vec<u8>> {
    let file = include_str!("../plugin-api/games/tests/data/generated.phhs");
    let fields = |hand: &str| {
        let lines = hand.lines().skip(1).filter(|line| !line.starts_with('_'));
        lines.collect::<Vec<_>>().join("\n").into_bytes()
    };
    file.split("\n[").skip(1).take(12).map(fields).collect()
}

fn hand(input: &[u8]) -> bool {
    let history = toml::from_str(&text::decode(input)).ok();
    let Some(hand) = history.and_then(|history| phh::check(&history).ok()) else { return false };
    let chips = |stacks: &[u64]| stacks.iter().sum::<u64>();
    assert_eq!(chips(&hand.starting_stacks), chips(&hand.finishing_stacks));
    true
}

fn actions() -> Vec<Vec<u8>> {
    for_each_sample(|Sample { game, seat, view, legal }| {
        game.format_action(*seat, view, Legal::new(legal).iter().last().unwrap()).into()
    })
}

fn action(input: &[u8]) -> bool {
    let (Sample { game, seat, view, legal }, typed) = split(input);
    let (legal, typed) = (Legal::new(legal), text::decode(typed));
    game.parse_answer(*seat, view, legal, &typed).ok();
    let action = game.parse_action(*seat, view, legal, &typed);
    action.map(|action| assert!(legal.contains(action))).is_ok()
}

/// Whether a bot can read these rules, and then the sample's view with other words.
fn decodes(family: &str, rules: &[Word], view: Option<(&Sample, &[Word])>) -> bool {
    fn by<F: Family>(family: &str, rules: &[Word], view: Option<(&Sample, &[Word])>) -> bool {
        let shows = |rules: F| {
            view.is_none_or(|(Sample { seat, legal, .. }, words)| {
                rules.view(&mut Default::default(), *seat, words, Legal::new(legal)).is_ok()
            })
        };
        F::reads(family) && F::decode(family, rules).is_ok_and(shows)
    }
    by::<matrix::Matrix>(family, rules, view)
        || by::<Holdem>(family, rules, view)
        || by::<Tree>(family, rules, view)
        || by::<PerfectInformation>(family, rules, view)
}

fn encoded_rules() -> Vec<Vec<u8>> {
    for_each_sample(|sample| bytes(sample.game.rules()))
}

fn rules(input: &[u8]) -> bool {
    let (sample, rules) = split(input);
    decodes(sample.game.info().family, &words(rules), Some((sample, &sample.view)))
}

fn encoded_views() -> Vec<Vec<u8>> {
    for_each_sample(|sample| bytes(&sample.view))
}

fn view(input: &[u8]) -> bool {
    let (sample @ Sample { game, seat, .. }, view) = split(input);
    let view = words(view);
    game.draw(*seat, &view, &names(game.as_ref())).ok();
    game.view_as_json(*seat, &view).ok();
    decodes(game.info().family, game.rules(), Some((sample, &view)))
}
