//! What a module may import from `arena_v1`.

use arena_games::look_ahead::{LookAhead, Slot};
use arena_games::referee::FaultKind;
use arena_games::{Action, Seat, Word};
use arena_sdk::host::{ArenaHost, equity_of, value_of};
use arena_sdk::module::{HAD_CHANCE, IS_OVER};
use wasmtime::{Linker, Result};

use crate::fuel::price;
use crate::host::{Call, Host, charge, fault, memory, part, region, settle, write_words};

const MODULE: &str = "arena_v1";

/// A longer reason is cut.
const LONGEST_REASON: u32 = 800;

pub(crate) fn define(linker: &mut Linker<Host>) -> Result<()> {
    macro_rules! define {
        ($($function:ident)*) => { $(linker.func_wrap(MODULE, stringify!($function), $function)?;)* };
    }
    define!(answer refuse fail drew_chance fuel_left hand_value equity);
    define!(has_positions copy restore release outlook payoff play play_out view);
    Ok(())
}

fn answer(mut call: Call<'_>, at: u32, length: u32) -> Result<()> {
    charge(&mut call, length.into())?;
    region(&mut call, at, length as usize).and_then(|(bytes, host)| host.add_to_answer(bytes))
}

fn reason(call: &mut Call<'_>, at: u32, length: u32) -> Result<String> {
    Ok(String::from_utf8_lossy(region(call, at, length.min(LONGEST_REASON) as usize)?.0).into())
}

fn refuse(mut call: Call<'_>, at: u32, length: u32) -> Result<()> {
    charge(&mut call, price::PRINT)?;
    call.data_mut().refusal = Some(reason(&mut call, at, length)?);
    Ok(())
}

fn fail(mut call: Call<'_>, at: u32, length: u32) -> Result<()> {
    fault(FaultKind::Panic, reason(&mut call, at, length)?)
}

fn drew_chance(mut call: Call<'_>, has_drawn: u32) -> Result<()> {
    call.data_mut().drew_chance = has_drawn != 0;
    charge(&mut call, 0)
}

fn fuel_left(mut call: Call<'_>) -> Result<u64> {
    charge(&mut call, 0).and_then(|()| settle(&mut call))
}

/// A list of cards as a view has it: up to seven bytes, and their count in the last.
fn cards(word: &[u8; 8]) -> &[u8] {
    word[..7].get(..word[7].into()).unwrap_or_default()
}

fn hand_value(mut call: Call<'_>, hand: Word) -> Result<u32> {
    charge(&mut call, price::HAND)?;
    Ok(value_of(cards(&hand.to_le_bytes())).unwrap_or(u32::MAX))
}

fn equity(
    mut call: Call<'_>,
    hand: Word,
    opponents: u32,
    samples: u32,
    seed: u64,
    at: u32,
) -> Result<u32> {
    let opponents = opponents.min(9);
    charge(&mut call, price::HAND * (1 + u64::from(opponents)) * (4 + u64::from(samples)))?;
    let Some(chances) = equity_of(cards(&hand.to_le_bytes()), opponents as usize, samples, seed)
    else {
        return Ok(0);
    };
    write_words(region(&mut call, at, size_of_val(&chances))?.0, chances.map(f64::to_bits));
    Ok(1)
}

fn has_positions(mut call: Call<'_>) -> Result<u32> {
    charge(&mut call, 0).map(|()| call.data().positions.is_some().into())
}

/// Its positions, once it has paid for so many `steps`.
#[inline]
fn positions<'a>(call: &'a mut Call<'_>, steps: u64) -> Result<&'a ArenaHost> {
    charge(call, steps.saturating_mul(call.data().step))?;
    match &call.data().positions {
        Some(positions) => Ok(positions),
        None => fault(FaultKind::Panic, "looking ahead needs a game of perfect information"),
    }
}

fn seat(index: u32) -> Result<Seat> {
    match Seat::all(Seat::MAX).nth(index as usize) {
        Some(seat) => Ok(seat),
        None => fault(FaultKind::Panic, format!("looking ahead, it asked about seat {index}")),
    }
}

fn copy(mut call: Call<'_>, from: u32) -> Result<u32> {
    Ok(positions(&mut call, price::COPY)?.copy(Slot(from)).0)
}

fn restore(mut call: Call<'_>, into: u32, from: u32) -> Result<()> {
    positions(&mut call, price::COPY).map(|it| it.restore(Slot(into), Slot(from)))
}

fn release(mut call: Call<'_>, position: u32) -> Result<()> {
    positions(&mut call, 0).map(|it| it.release(Slot(position)))
}

fn outlook(mut call: Call<'_>, position: u32, at: u32, room: u32) -> Result<u64> {
    positions(&mut call, 0)?;
    let (memory, host) = memory(&mut call)?;
    let (found, actions) =
        host.positions.as_mut().expect("it has just been checked").look(Slot(position));
    let count = give(memory, actions, at, room)?;
    host.debt += u64::from(count);
    let seat = found.seat.map_or(IS_OVER, |seat| seat.index() as u64);
    Ok(u64::from(count) << 32 | seat | if found.had_chance { HAD_CHANCE } else { 0 })
}

fn payoff(mut call: Call<'_>, position: u32, index: u32) -> Result<f64> {
    Ok(positions(&mut call, 0)?.payoff(Slot(position), seat(index)?))
}

fn play(mut call: Call<'_>, position: u32, action: Word, seed: u64) -> Result<()> {
    positions(&mut call, 1).map(|it| it.play(Slot(position), Action(action), seed))
}

/// It stops at the first step that cannot be paid for.
fn play_out(mut call: Call<'_>, position: u32, most: u32, seed: u64) -> Result<u32> {
    let step = call.data().step;
    let most = u32::try_from(settle(&mut call)? / step)
        .map_or(most, |paid| most.min(paid.saturating_add(1)));
    let steps = positions(&mut call, 1)?.play_out(Slot(position), most, seed);
    charge(&mut call, step.saturating_mul(steps.into())).map(|()| steps)
}

fn view(mut call: Call<'_>, position: u32, index: u32, at: u32, room: u32) -> Result<u32> {
    let words = positions(&mut call, price::VIEW)?.view(Slot(position), seat(index)?);
    charge(&mut call, words.len() as u64)?;
    give(memory(&mut call)?.0, &words, at, room)
}

/// Writes as many of `words` as there is `room` for, and returns how many there are.
#[inline]
fn give(memory: &mut [u8], words: &[Word], at: u32, room: u32) -> Result<u32> {
    let length = words.len().min(room as usize) * size_of::<Word>();
    write_words(part(memory, at, length)?, words.iter().copied());
    Ok(words.len() as u32)
}
