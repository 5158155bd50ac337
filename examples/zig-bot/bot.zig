//! Tit-for-tat as a WebAssembly module, written from docs/reference/module-interface.md alone.

extern "arena_v1" fn answer(at: [*]const u8, length: usize) void;

const manifest =
    \\{"bots": [{"name": "zigzag", "about": "Plays what the opponent last played.", "games": ["ipd"]}]}
;

var input: []u64 = &.{};

export fn arena_v1_manifest() void {
    answer(manifest, manifest.len);
}

/// It takes new pages of 64 KiB, since a view of `ipd` never grows.
export fn arena_v1_buffer(words: usize) [*]u64 {
    const first: usize = @intCast(@wasmMemoryGrow(0, words / 8192 + 1));
    input = @as([*]u64, @ptrFromInt(first * 65536))[0..words];
    return input.ptr;
}

/// The view's word 2 is the opponent's last move, and 0 before the first round. Cooperating is 0.
export fn arena_v1_act(words: usize, _: usize, _: u64) u64 {
    const view = input[0..words];
    return view[2];
}
