//! The `torneio` command.

fn main() -> std::process::ExitCode {
    torneio::main(torneio::search::Registry::standard())
}
