;; The interface of a WebAssembly bot, as a module that has every import and export with its type.
;; docs/reference/module-interface.md has the contract. Nothing here may change; more may be added.
;; Its bot plays the first legal action.
(module
  (import "arena_v1" "answer" (func $answer (param i32 i32)))
  (import "arena_v1" "refuse" (func (param i32 i32)))
  (import "arena_v1" "fail" (func (param i32 i32)))
  (import "arena_v1" "drew_chance" (func (param i32)))
  (import "arena_v1" "fuel_left" (func (result i64)))
  (import "arena_v1" "has_positions" (func (result i32)))
  (import "arena_v1" "copy" (func (param i32) (result i32)))
  (import "arena_v1" "restore" (func (param i32 i32)))
  (import "arena_v1" "release" (func (param i32)))
  (import "arena_v1" "outlook" (func (param i32 i32 i32) (result i64)))
  (import "arena_v1" "payoff" (func (param i32 i32) (result f64)))
  (import "arena_v1" "play" (func (param i32 i64 i64)))
  (import "arena_v1" "play_out" (func (param i32 i32 i64) (result i32)))
  (import "arena_v1" "view" (func (param i32 i32 i32 i32) (result i32)))
  (import "arena_v1" "hand_value" (func (param i64) (result i32)))
  (import "arena_v1" "equity" (func (param i64 i32 i32 i64 i32) (result i32)))

  (memory (export "memory") 64)
  (data (i32.const 0) "{\"bots\":[{\"name\":\"first\",\"games\":[\"any\"]}]}")

  (func (export "_initialize"))
  (func (export "arena_v1_manifest") (call $answer (i32.const 0) (i32.const 43)))
  (func (export "arena_v1_buffer") (param $words i32) (result i32) (i32.const 64))
  (func (export "arena_v1_enter") (param $words i32))
  (func (export "arena_v1_start") (param $seat i32) (param i64 i64 i64 i64) (result i32) (i32.const 0))
  (func (export "arena_v1_act") (param $words i32) (param $ranges i32) (param $nanoseconds i64) (result i64)
    (i64.load offset=64 (i32.mul (local.get $words) (i32.const 8))))
  (func (export "arena_v1_observe") (param $words i32) (result i32) (i32.const 1))
  (func (export "arena_v1_extension") (param $input i32) (param $id i32) (result i32) (i32.const 0))
  (func (export "arena_v1_finish")))
