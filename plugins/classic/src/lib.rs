//! Classic players of repeated games: automata, memory-one strategies and blind play.

#![forbid(unsafe_code)]

mod automaton;
mod blind;
mod memory_one;

arena_sdk::export_bots!(
    blind::Random,
    automaton::Automaton,
    memory_one::MemoryOne,
    memory_one::ZeroDeterminant,
    blind::Constant,
    blind::Cycle,
    blind::Biased,
);
