import { alike, type Jobs } from './job';

/** With a version, Go fetches the package. */
const GO_PACKAGE = /^[^@]*$/;
const GO_BUILD = '-v -race -tags: -trimpath';
const CARGO = `-q|--quiet -v|--verbose -p|--package: --workspace|--all --lib --bins --bin: --tests --test:
  --examples --all-targets -r|--release -F|--features: --all-features --no-default-features --locked
  --offline --message-format= --color=`;
const FOREIGN = { operands: 'choice', does: 'acts' } as const;

export const GO_AND_RUST: Jobs = {
  go: { leadingFlags: '-C/' },
  ...alike('build vet', { each: GO_PACKAGE, does: 'builds', flags: GO_BUILD }, 'go'),
  'go test': {
    each: GO_PACKAGE,
    does: 'builds',
    flags: `${GO_BUILD} -run: -skip: -bench: -count= -timeout= -parallel= -short -failfast -cover
      -benchmem -json`,
  },
  'go list': { each: GO_PACKAGE, flags: '-m -json -deps -f:' },
  'go doc': { each: GO_PACKAGE, flags: '-all -short -src' },
  'go version': { operands: 'none' },
  'go fmt': { operands: 'changed', does: 'builds' },
  'go mod tidy': { operands: 'none', does: 'builds', flags: '-v' },
  ...alike('verify graph why', {}, 'go mod'),
  ...alike('run get install generate env clean', FOREIGN, 'go'),
  gofmt: { flags: '-l -d -s' },
  'golangci-lint run': { flags: '-v --timeout=' },

  cargo: { leadingFlags: '-q|--quiet --locked --offline' },
  ...alike('build|b check|c', { operands: 'none', does: 'builds', flags: CARGO }, 'cargo'),
  'cargo test|t': {
    operands: 'listed',
    does: 'builds',
    flags: `${CARGO} --doc --no-run --no-fail-fast --nocapture --show-output --exact --ignored --list
      --skip: --test-threads=`,
  },
  'cargo clippy': { operands: 'none', does: 'builds', flags: `${CARGO} -D: -W: -A: --no-deps` },
  'cargo doc': { operands: 'none', does: 'builds', flags: `${CARGO} --no-deps` },
  'cargo fmt': { operands: 'changed', does: 'builds', flags: '--check --all -p|--package:' },
  'cargo tree': { operands: 'none', flags: '-p|--package: -i|--invert: -d|--duplicates --depth=' },
  'cargo metadata': { operands: 'none', flags: '--no-deps --format-version=' },
  ...alike('run|r bench', { ...FOREIGN, flags: CARGO }, 'cargo'),
  ...alike('add remove install update clean publish', FOREIGN, 'cargo'),
};
