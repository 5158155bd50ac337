//! Writes bots and games in Python.

use super::Folder;

fn indented(body: &str) -> String {
    body.lines().map(|line| format!("    {line}\n")).collect()
}

/// A bot on the helper that the arena provides. `body` is that of its class.
pub(crate) fn bot(body: &str) -> String {
    format!("import arena_bot\nclass Mine(arena_bot.Bot):\n{}arena_bot.run(Mine)\n", indented(body))
}

/// It means `seen` as this match's history, but keeps it on its class.
pub(crate) const GRUDGE: &str = "seen = []
def act(self, view, legal):
  if view['last']: self.seen.append(view['last']['theirs'])
  return 'defect' if 'defect' in self.seen else 'cooperate'";

/// A bot in JavaScript on the helper beside it. `body` is that of its class.
pub(crate) fn javascript_bot(body: &str) -> String {
    format!(
        "const arena = require('./arena_bot.js');\narena.run(class extends arena.Bot {{ {body} }});"
    )
}

/// Nim, in which `body` takes the place of any of these definitions.
pub(crate) fn nim(body: &str) -> String {
    format!(
        r#"import arena_game, os, random, time
class Nim(arena_game.Game):
    """Take one to three stones. Whoever takes the last wins."""
    name = "nim"
    seats = 2
    payoffs = (-1, 1)
    zero_sum = True
    perfect_information = True
    settings = {{"stones": 21}}
    def __init__(self, setup):
        self.stones, self.mover = setup.settings["stones"], 0
    def to_act(self):
        return [self.mover] if self.stones else []
    def legal(self, seat):
        return [str(take) for take in range(1, min(3, self.stones) + 1)]
    def play(self, actions):
        self.stones -= int(actions[self.mover])
        self.mover = 1 - self.mover
    def view(self, seat):
        return {{"stones": self.stones}}
    def result(self):
        return [-1, 1] if self.mover == 0 else [1, -1]
class Mine(Nim):
    """Nim."""
{}arena_game.run(Mine)
"#,
        indented(body)
    )
}

impl Folder {
    /// A folder with `nim.py`, and `perfect.py`, which leaves a multiple of four if it can.
    pub(crate) fn with_nim() -> Self {
        let folder = Self::with_examples();
        folder.write("nim.py", nim(""));
        folder.write(
            "perfect.py",
            bot("def act(self, view, legal): return str(view['stones'] % 4 or 1)"),
        );
        folder
    }
}
