//! Libraries do not reach each other by accident. They are built without `-fvisibility=hidden`.

use crate::support::c::c_bot;
use crate::support::{Folder, line, pair};
use serde_json::Value;

/// Two bots whose play depends on the last bits of their arithmetic.
const SENSITIVE: &str = "league rps:rounds=300 ensemble biased --seed 1 --cycles 5";

impl Folder {
    /// The league, which must be the same with one job and with several.
    #[track_caller]
    fn same_in_any_mode(&self, league: &str) -> Value {
        let league = format!("{league} --seed 1");
        let found = self.json(&format!("{league} -j 1"));
        assert_eq!(found, self.json(&format!("{league} -j 3")), "{league}");
        found
    }
}

#[test]
#[ignore = "it needs a C++ compiler"]
fn two_builds_of_a_cpp_bot_keep_their_own_statics() {
    let table = include_str!("../fixtures/accidents/two-builds.cpp");
    let member = "struct Book { static constexpr unsigned moves[2] = {MOVE, MOVE}; };";
    let local = table.replace("Book::moves", "moves()").replace(
        member,
        "inline unsigned *moves() { static unsigned own[2] = {MOVE, MOVE}; return own; }",
    );
    let by_thread = table.replace("static constexpr", "static inline thread_local");
    let in_std = table.replace("Book::moves", "std::hash<Book>()()").replace(
        member,
        "#include <functional>\nstruct Book {};\ntemplate <> struct std::hash<Book> { const unsigned \
         *operator()() const { static constexpr unsigned own[2] = {MOVE, MOVE}; return own; } };",
    );
    let folder = Folder::new();
    for source in [table, &local, &by_thread, &in_std] {
        folder.compile_cpp("libold.so", source, &["-std=c++17", "-DMOVE=0", r#"-DNAME="old""#]);
        folder.compile_cpp("libnew.so", source, &["-std=c++17", "-DMOVE=1", r#"-DNAME="new""#]);
        let league = folder.same_in_any_mode("league rps:rounds=9 libnew.so libold.so --cycles 2");
        assert_eq!(line(&league, "new")["score"], 1.0);
        let duel = folder.ok("duel rps:rounds=9 libnew.so libold.so");
        assert!(duel.stdout.contains("Better"), "{duel:?}");
    }
}

#[test]
fn one_bots_open_files_do_not_keep_another_from_its_own() {
    let folder = Folder::new();
    let (open, close) = (r#"FILE *it = fopen("/dev/null", "r");"#, "return it && !fclose(it);");
    folder.compile("leaky.so", &c_bot("leaky", "", &format!("{open} return 0;")), &[]);
    folder.compile("reader.so", &c_bot("reader", "", &format!("{open} {close}")), &[]);
    let league = "league rps:rounds=100 rock leaky.so reader.so --cycles 5 -j 1 --out it.db";
    let mut limited = std::process::Command::new("sh");
    limited.args(["-c", &format!("ulimit -n 256; \"$0\" {league}"), env!("CARGO_BIN_EXE_arena")]);
    assert!(limited.current_dir(folder.path("")).output().unwrap().status.success());
    assert_eq!(line(&folder.json("show it.db"), "reader")["score"], 1.0);
}

#[test]
fn a_bots_own_names_come_before_the_c_librarys() {
    let folder = Folder::new();
    folder.compile("step.so", include_str!("../fixtures/accidents/own-step.c"), &["-O2"]);
    let data = "long timezone = 1; int advance(void) { return timezone; }";
    folder.compile("data.so", &c_bot("data", data, "return advance();"), &[]);
    let league = folder.same_in_any_mode("league rps:rounds=9 rock step.so data.so --cycles 2");
    for bot in ["own-step", "data"] {
        assert_eq!(pair(&league, bot, "rock")["score"], 1.0);
    }
}

#[test]
fn a_changed_floating_point_mode_reaches_nobody() {
    let folder = Folder::new();
    let expected = folder.json(SENSITIVE);
    let mut sources = vec![include_str!("../fixtures/accidents/rounding.c").to_owned()];
    if cfg!(target_arch = "x86_64") {
        sources.push(c_bot(
            "rounding",
            "#include <xmmintrin.h>",
            "_mm_setcsr(_mm_getcsr() | 0x6000); return 0;",
        ));
    }
    for source in sources {
        folder.compile("rounding.so", &source, &["-lm"]);
        let league = folder.same_in_any_mode(&format!("{SENSITIVE} rounding.so"));
        assert_eq!(pair(&league, "ensemble", "biased"), pair(&expected, "ensemble", "biased"));
        assert_eq!(line(&league, "rounding")["faults"], 0);
    }
}

#[test]
fn nor_does_anything_else_that_a_process_has_one_of() {
    let folder = Folder::new();
    folder.write("mark", "");
    let top = "#include <locale.h>\n#include <signal.h>\n#include <sys/resource.h>\n\
               #include <sys/stat.h>";
    for (change, notice) in [
        (r#"setenv("SEEN", "1", 1)"#, r#"getenv("SEEN") != NULL"#),
        (r#"chdir("/")"#, r#"access("mark", F_OK) != 0"#),
        (r#"setlocale(LC_ALL, "C.UTF-8")"#, "MB_CUR_MAX > 1"),
        ("signal(SIGUSR1, SIG_IGN)", "signal(SIGUSR1, SIG_DFL) == SIG_IGN"),
        (r#"getopt(2, (char *[]){"", "-x", 0}, "x")"#, "optind > 1"),
        ("alarm(999)", "alarm(0) > 0"),
        (
            "setrlimit(RLIMIT_FSIZE, &(struct rlimit){7, 7})",
            "({ struct rlimit it; getrlimit(RLIMIT_FSIZE, &it); it.rlim_cur == 7; })",
        ),
    ] {
        folder.compile("changes.so", &c_bot("changes", top, &format!("{change}; return 0;")), &[]);
        folder.compile("notices.so", &c_bot("notices", top, &format!("return {notice};")), &[]);
        let league = "league rps:rounds=9 rock notices.so --cycles 2 --seed 1";
        let (with, without) = (format!("{league} changes.so"), folder.json(league));
        let with = folder.same_in_any_mode(&with);
        // Both opponents always play rock.
        for opponent in ["rock", "changes"] {
            let score = &pair(&without, "notices", "rock")["score"];
            assert_eq!(&pair(&with, "notices", opponent)["score"], score, "{change}");
        }
    }
}

#[test]
fn a_pointer_to_an_earlier_matchs_state_harms_nobody() {
    let (folder, source) = (Folder::new(), include_str!("../fixtures/accidents/stale-pointer.c"));
    folder.compile("stale.so", source, &["-O2", "-DSTALE"]);
    folder.compile("honest.so", source, &["-O2"]);
    let league = "league ipd:rounds=20 stale.so honest.so tft pavlov grudger --cycles 10 --seed 1";
    let found = folder.same_in_any_mode(league);
    assert!(found["standings"].as_array().unwrap().iter().all(|line| line["score"] == 3.0));
}

#[test]
fn a_state_is_zeroed_also_when_it_is_used_again() {
    let folder = Folder::new();
    for size in [8, 1 << 20] {
        let act = format!("return ((char *)me->state)[{size} - 1]++;");
        let source =
            c_bot("fresh", "", &act).replace(".act", &format!(".state_size = {size}, .act"));
        folder.compile("fresh.so", &source, &[]);
        let league = folder.json("league rps:rounds=1 rock fresh.so --cycles 50 -j 1 --trust");
        assert_eq!(line(&league, "fresh")["score"], 0.0);
    }
}

#[test]
fn a_library_finds_the_helper_beside_it_and_is_known_by_it_too() {
    let folder = Folder::new();
    let helper = |build: &str, action: u8| {
        let source = format!("int choose(void) {{ return {action}; }}");
        folder.compile(&format!("{build}/libhelper.so"), &source, &[]);
    };
    for (build, action) in [("old", 0), ("new", 1)] {
        helper(build, action);
        let options = [&format!("-L{build}"), "-lhelper", "-Wl,-rpath,$ORIGIN"];
        let source = c_bot(build, "int choose(void);", "return choose();");
        folder.compile(&format!("{build}/libbot.so"), &source, &options);
    }
    let league = "league rps:rounds=3 old/libbot.so new/libbot.so --cycles 2";
    assert_eq!(line(&folder.same_in_any_mode(league), "new")["score"], 1.0);
    folder.ok(&format!("{league} --out it.db"));
    helper("new", 2);
    assert_eq!(line(&folder.json("league it.db"), "new")["score"], -1.0);
}
