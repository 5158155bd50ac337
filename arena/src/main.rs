//! The `arena` command.

fn main() -> std::process::ExitCode {
    arena::run()
}
