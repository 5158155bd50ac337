//! The rules of Jogo da Onça in words.

use super::{Onca, Position};

pub(super) fn rules(onca: &Onca) -> String {
    let repetition = onca.drawing_occurrence.map(|times| {
        format!(", or when a position has occurred {times} times with the same side to move")
    });
    format!(
        "Jogo da Onça is a hunt between one jaguar (J) and dogs (d), which stand on the points of the board. \
         A dot is an empty point. The sides move in turn, and cannot pass.\n\
         A piece steps along a drawn line, in any direction, to the next point if that is empty. A step is \
         written as c3-c4.\n\
         The jaguar may instead jump along a line over a dog beside it, to the empty point behind, which \
         captures that dog. It may jump on in any direction, and stop after any jump. That is written with \
         each landing point, as c3xc5xe3. Dogs never jump.\n\
         The jaguar wins once only {} of the {} dogs are left. The dogs win when the jaguar is to move and cannot. \
         The game is drawn after {} plies (moves of either side){}.\n\
         A win pays 1, a draw 0 and a loss -1.",
        Position::DOGS - Position::CAPTURES_TO_WIN,
        Position::DOGS,
        onca.ply_limit,
        repetition.unwrap_or_default()
    )
}
