//! Random control flow that `javac` cannot write: loops with several entries, handlers that are jumped back to, and
//! operands that stay on the stack from block to block. Compiled code must agree with the interpreter.

use exuvia_jvm::{Jvm, Mode, Options, Stress};
use fastrand::Rng;
use libtest_mimic::Trial;

use crate::support::{path, trials};

/// The locals of `static long run(int)`. Each block spends fuel, so every run ends.
const ARGUMENT: u8 = 0;
const FUEL: u8 = 1;
const INTS: [u8; 3] = [0, 2, 3];
const PAIRS: [u8; 3] = [4, 5, 6];
const CELLS: [u8; 2] = [7, 8];

const BIPUSH: u8 = 16;
const ILOAD: u8 = 21;
const ALOAD: u8 = 25;
const ISTORE: u8 = 54;
const ASTORE: u8 = 58;
const POP: u8 = 87;
const DUP: u8 = 89;
const SWAP: u8 = 95;
const IAND: u8 = 126;
const IINC: u8 = 132;
const IFEQ: u8 = 153;
const IFLT: u8 = 155;
const IF_ICMPLT: u8 = 161;
const IF_ACMPEQ: u8 = 165;
const GOTO: u8 = 167;
const LRETURN: u8 = 173;
const INVOKESTATIC: u8 = 184;
const IFNULL: u8 = 198;
/// Addition, subtraction, multiplication, division and exclusive or.
const ARITHMETIC: [u8; 5] = [96, 100, 104, 108, 130];

/// The methods of `TangleSteps`, by name and with a letter for each type: an int, a pair, a cell, and a long or nothing.
const STEPS: [(&str, &str, &str); 9] = [
    ("pair", "II", "P"),
    ("maybe", "IP", "P"),
    ("first", "P", "I"),
    ("cell", "P", "C"),
    ("held", "C", "P"),
    ("replace", "CP", "C"),
    ("publish", "CI", "C"),
    ("failRarely", "I", "I"),
    ("digest", "IPIIIPPPCC", "J"),
];

pub fn trials() -> Vec<Trial> {
    trials![compiled_code_agrees_with_the_interpreter]
}

/// `EXUVIA_TANGLES` asks for a longer run.
fn compiled_code_agrees_with_the_interpreter() {
    let (mut entries, mut deoptimizations) = (0, 0);
    for seed in 0..std::env::var("EXUVIA_TANGLES").map_or(60, |count| count.parse().unwrap()) {
        let folder = tempfile::tempdir().unwrap();
        std::fs::write(folder.path().join("T.class"), Writer::new(seed).class()).unwrap();
        let mut run = |mode, stress| {
            let class_path = vec![folder.path().into(), path("tests/java/language.jar")];
            let compiler = exuvia::Options { verify: true, ..Default::default() };
            let options =
                Options { class_path, mode, stress, compiler, compile_threshold: Some(20), ..Options::default() };
            let jvm = Jvm::new(options).unwrap();
            let results: Vec<_> = (0..80).map(|n| jvm.call("T", "run", &[n]).map_err(|it| it.to_string())).collect();
            assert_eq!(jvm.stats().bailouts, 0, "seed {seed}");
            entries += jvm.stats().osr_entries;
            deoptimizations += jvm.stats().deoptimizations;
            results
        };
        let expected = run(Mode::Manual, Stress::default());
        assert!(expected.iter().all(|it| !it.as_ref().is_err_and(|error| error.contains("Error"))), "{expected:?}");
        let stress = Stress { gc: seed & 1 != 0, deopt: seed & 2 != 0, osr: seed & 4 != 0, seed };
        assert_eq!(run(if seed % 3 == 0 { Mode::Eager } else { Mode::Batch }, stress), expected, "seed {seed}");
    }
    assert!(entries > 0 && deoptimizations > 0);
}

/// Between blocks, the stack holds an int and a pair.
struct Writer {
    random: Rng,
    blocks: usize,
    code: Vec<u8>,
    /// Each jump's offset, and the block that it leads to. The one after the last returns.
    jumps: Vec<(usize, usize)>,
}

impl Writer {
    fn new(seed: u64) -> Writer {
        let mut random = Rng::with_seed(seed);
        Writer { blocks: random.usize(2..10), random, code: Vec::new(), jumps: Vec::new() }
    }

    /// Its version needs no stack maps.
    fn class(mut self) -> Vec<u8> {
        let handlers = self.method();
        let shorts = |shorts: &[usize]| shorts.iter().flat_map(|&it| (it as u16).to_be_bytes()).collect::<Vec<_>>();
        let entry = |tag: u8, indices: &[usize]| [vec![tag], shorts(indices)].concat();
        let text = |text: &str| [entry(1, &[text.len()]), text.into()].concat();
        let spell = |types: &str| types.replace('P', "LTangleSteps$Pair;").replace('C', "LTangleSteps$Cell;");
        let steps = STEPS.iter().zip((10..).step_by(4)).flat_map(|((name, parameters, result), at)| {
            let descriptor = format!("({}){}", spell(parameters), spell(result));
            [text(name), text(&descriptor), entry(12, &[at, at + 1]), entry(10, &[6, at + 2])].concat()
        });
        let table = [shorts(&[handlers.len()]), shorts(handlers.as_flattened())].concat();
        let code = [shorts(&[40, 9, 0, self.code.len()]), self.code, table, shorts(&[0])].concat();
        [
            shorts(&[0xCAFE, 0xBABE, 0, 49, 10 + 4 * STEPS.len()]),
            [text("T"), entry(7, &[1]), text("java/lang/Object"), entry(7, &[3])].concat(),
            [text("TangleSteps"), entry(7, &[5]), text("run"), text("(I)J"), text("Code")].concat(),
            steps.collect(),
            shorts(&[0x21, 2, 4, 0, 0, 1, 9, 7, 8, 1, 9, 0, code.len()]),
            code,
            shorts(&[0]),
        ]
        .concat()
    }

    /// Writes the code, and gives the exception table.
    fn method(&mut self) -> Vec<[usize; 4]> {
        self.code.extend([BIPUSH, 40, ISTORE, FUEL]);
        INTS.iter().for_each(|&local| self.code.extend([ILOAD, ARGUMENT, ISTORE, local]));
        self.code.extend([ILOAD, ARGUMENT, DUP]);
        self.step("pair");
        PAIRS.iter().for_each(|&local| self.code.extend([DUP, ASTORE, local]));
        for local in CELLS {
            self.code.push(DUP);
            self.step("cell");
            self.code.extend([ASTORE, local]);
        }
        self.code.extend([ILOAD, ARGUMENT, SWAP]);
        self.branch();
        let mut starts: Vec<_> = (0..self.blocks).map(|_| self.block()).collect();
        starts.push(self.code.len());
        INTS.iter().for_each(|&local| self.code.extend([ILOAD, local]));
        PAIRS.iter().chain(&CELLS).for_each(|&local| self.code.extend([ALOAD, local]));
        self.step("digest");
        self.code.push(LRETURN);
        let handler = |_| {
            let (first, target) = (self.random.usize(..self.blocks), self.code.len());
            self.code.extend([POP, ILOAD, FUEL, ALOAD, PAIRS[0]]);
            self.jump(GOTO);
            [starts[first], starts[self.random.usize(first..self.blocks) + 1], target, 0]
        };
        let handlers = (0..3).map(handler).collect();
        for &(at, block) in &self.jumps {
            self.code[at + 1..at + 3].copy_from_slice(&(starts[block].wrapping_sub(at) as i16).to_be_bytes());
        }
        handlers
    }

    fn block(&mut self) -> usize {
        let start = self.code.len();
        self.code.extend([IINC, FUEL, 255, ILOAD, FUEL]);
        self.jump_to(IFLT, self.blocks);
        for _ in 0..self.random.usize(..4) {
            let ty = self.random.choice(['I', 'P', 'P', 'C']).unwrap();
            match (self.random.u8(..4), ty) {
                (0, 'I') => self.code.extend([SWAP, ILOAD, INTS[1], SWAP, ISTORE, INTS[1], SWAP]),
                (0, 'P') => self.code.extend([ALOAD, PAIRS[1], SWAP, ASTORE, PAIRS[1]]),
                _ => {
                    self.value(ty, 2);
                    self.local(ty, [ISTORE, ASTORE]);
                }
            }
        }
        (0..self.random.usize(..3)).for_each(|_| self.branch());
        if self.random.bool() {
            self.jump(GOTO);
        }
        start
    }

    fn branch(&mut self) {
        let (operands, opcode) = self
            .random
            .choice([("II", IF_ICMPLT), ("PP", IF_ACMPEQ), ("CC", IF_ACMPEQ), ("P", IFNULL), ("I", IFEQ), ("I", IFEQ)])
            .unwrap();
        operands.chars().for_each(|ty| self.value(ty, 1));
        if opcode == IFEQ {
            self.code.extend([ILOAD, FUEL, ARITHMETIC[0], BIPUSH, self.random.choice([1, 3, 63]).unwrap(), IAND]);
        }
        self.jump(opcode);
    }

    fn value(&mut self, ty: char, depth: u32) {
        match self.random.u8(..4) {
            choice if choice == 0 || depth == 0 => self.local(ty, [ILOAD, ALOAD]),
            1 if ty == 'I' => {
                self.value(ty, depth - 1);
                self.code.extend([ILOAD, FUEL, self.random.choice(ARITHMETIC).unwrap()]);
            }
            _ => {
                let fitting: Vec<_> = STEPS.iter().filter(|(.., result)| result.starts_with(ty)).collect();
                let (name, parameters, _) = self.random.choice(fitting).unwrap();
                parameters.chars().for_each(|ty| self.value(ty, depth - 1));
                self.step(name);
            }
        }
    }

    fn local(&mut self, ty: char, [for_int, for_object]: [u8; 2]) {
        let (opcode, locals) = match ty {
            'I' => (for_int, &INTS[..]),
            'P' => (for_object, &PAIRS[..]),
            _ => (for_object, &CELLS[..]),
        };
        self.code.extend([opcode, *self.random.choice(locals).unwrap()]);
    }

    fn step(&mut self, name: &str) {
        self.code.extend([INVOKESTATIC, 0, 13 + 4 * STEPS.iter().position(|step| step.0 == name).unwrap() as u8]);
    }

    fn jump(&mut self, opcode: u8) {
        let block = self.random.usize(..self.blocks);
        self.jump_to(opcode, block);
    }

    fn jump_to(&mut self, opcode: u8, block: usize) {
        self.jumps.push((self.code.len(), block));
        self.code.extend([opcode, 0, 0]);
    }
}
