//! Turns a module's file into machine code.

use std::time::Duration;

use wasm_encoder::{ExportKind, ExportSection, RawSection};
use wasmparser::{Encoding, ExternalKind, FunctionBody, Operator, Parser, Payload, TypeRef};

use crate::{engine, snapshot};

/// The limit on the file, with its data and debugging information.
pub const LARGEST_MODULE_MIB: u64 = 256;

/// The limits on what is compiled. The time for one function can grow with the square of its size.
const MOST_CODE_KIB: u32 = 4096;
const MOST_FUNCTIONS: u32 = 50_000;
const LARGEST_FUNCTION_KIB: usize = 512;
const MOST_LOCALS: u64 = 5000;
const DEEPEST_LOOPS: usize = 100;

const MANIFEST: &str = "arena_v1_manifest";

/// Refuses at once what is no module of bots, or is too large to compile. Otherwise it returns the most
/// processor time that compiling should take, which is several times the usual.
pub fn examine(bytes: &[u8]) -> Result<Duration, String> {
    if !bytes.starts_with(b"\0asm") {
        return Err(if bytes.is_empty() {
            "this file is empty"
        } else {
            "this is not a WebAssembly module"
        }
        .into());
    }
    let (mut exports, mut code) = (Vec::new(), 0);
    for payload in Parser::new(0).parse_all(bytes) {
        match payload.map_err(damaged)? {
            Payload::Version { encoding: Encoding::Component, .. } => {
                return Err("this is a component, not a module; build it for wasm32-wasip1".into());
            }
            Payload::ImportSection(imports) => {
                for import in imports.into_imports() {
                    let import = import.map_err(damaged)?;
                    let is_known = matches!(import.ty, TypeRef::Func(_))
                        && crate::module::offers(import.module, import.name)?;
                    if !is_known {
                        let name = arena_games::text::excerpt(&format!(
                            "{}.{}",
                            import.module, import.name
                        ));
                        return Err(format!("it imports `{name}`, which the arena does not offer"));
                    }
                }
            }
            Payload::ExportSection(section) => {
                exports = section.into_iter().collect::<Result<_, _>>().map_err(damaged)?;
            }
            Payload::CodeSectionStart { size, count, .. }
                if size > MOST_CODE_KIB << 10 || count > MOST_FUNCTIONS =>
            {
                return Err(too_large(format!(
                    "more than {MOST_CODE_KIB} KiB of code or {MOST_FUNCTIONS} functions"
                )));
            }
            Payload::CodeSectionStart { size, .. } => code = size,
            Payload::CodeSectionEntry(body) => examine_function(&body)?,
            _ => {}
        }
    }
    match exports.iter().find(|it| it.name.starts_with("arena_v") && it.name.ends_with("_manifest")) {
        _ if exports.iter().any(|it| it.name == MANIFEST) => Ok(Duration::from_secs(10 + u64::from(code) / 4096)),
        Some(_) => Err("this was built for another version of the arena".into()),
        None => Err("this module has no bots; does it use `export_bots!` or `ARENA_EXPORT`, of arena 0.3 or later?".into()),
    }
}

fn examine_function(body: &FunctionBody<'_>) -> Result<(), String> {
    let groups = body.get_locals_reader().map_err(damaged)?.into_iter();
    let locals: Result<u64, _> = groups.map(|group| group.map(|it| u64::from(it.0))).sum();
    if body.range().len() > LARGEST_FUNCTION_KIB << 10 || locals.map_err(damaged)? > MOST_LOCALS {
        return Err(too_large(format!(
            "a function of more than {LARGEST_FUNCTION_KIB} KiB or {MOST_LOCALS} variables"
        )));
    }
    // For each open block, the loops that it is in.
    let mut depths = vec![0];
    for operator in body.get_operators_reader().map_err(damaged)? {
        let depth = depths.last().copied().unwrap_or_default();
        match operator.map_err(damaged)? {
            Operator::Loop { .. } if depth == DEEPEST_LOOPS => {
                return Err(too_large(format!("loops that nest more than {DEEPEST_LOOPS} deep")));
            }
            Operator::Loop { .. } => depths.push(depth + 1),
            Operator::Block { .. } | Operator::If { .. } => depths.push(depth),
            Operator::End => _ = depths.pop(),
            _ => {}
        }
    }
    Ok(())
}

fn too_large(excess: String) -> String {
    format!(
        "it would take too long to compile, since it has {excess}; is it built with optimisation?"
    )
}

fn damaged(error: wasmparser::BinaryReaderError) -> String {
    format!("this module is truncated or damaged; build it again ({error})")
}

/// What [`Module::load`](crate::Module::load) takes. It may take long, and much memory.
pub fn compile(bytes: &[u8]) -> Result<Vec<u8>, String> {
    let prepared = export_globals(bytes).map_err(damaged)?;
    let compiled = engine::for_compiling()?.precompile_module(&prepared);
    compiled.map_err(|why| format!("this module cannot be compiled: {}", why.root_cause()))
}

/// The same module, in which a snapshot can reach every global that holds a number.
fn export_globals(bytes: &[u8]) -> wasmparser::Result<Vec<u8>> {
    let (mut module, mut globals) = (wasm_encoder::Module::new(), Vec::new());
    for payload in Parser::new(0).parse_all(bytes) {
        let payload = payload?;
        if let Payload::GlobalSection(section) = &payload {
            globals = section.clone().into_iter().collect::<Result<_, _>>()?;
        }
        if let Payload::ExportSection(section) = payload {
            let mut exports = ExportSection::new();
            for export in section {
                let export = export?;
                match export.kind {
                    ExternalKind::Func => {
                        exports.export(export.name, ExportKind::Func, export.index)
                    }
                    ExternalKind::Memory => {
                        exports.export(export.name, ExportKind::Memory, export.index)
                    }
                    _ => continue,
                };
            }
            let is_kept = |it: &wasmparser::Global<'_>| {
                it.ty.mutable && !it.ty.content_type.is_reference_type()
            };
            for (place, (index, _)) in (0..).zip(&globals).filter(|it| is_kept(it.1)).enumerate() {
                exports.export(&snapshot::name_of_global(place), ExportKind::Global, index);
            }
            module.section(&exports);
        } else if let Some((id, range)) = payload.as_section() {
            module.section(&RawSection { id, data: &bytes[range] });
        }
    }
    Ok(module.finish())
}
