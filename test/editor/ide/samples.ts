import { TSCONFIG } from './project';

export const SHAPES = `/** A thing with an area. */
export interface Shape {
  area(): number;
}
export class Square implements Shape {
  constructor(readonly side: number) {}
  area(): number {
    return square(this.side);
  }
}
/** Multiplies a number by itself. */
export function square(value: number): number {
  return value * value;
}
`;

export const ODD_FILE = 'src/[id] #1 100%/日本語 é.ts';

export const FILES = {
  'tsconfig.json': TSCONFIG,
  '.gitignore': 'ignored/\n*.log\n',
  'src/shapes.ts': SHAPES,
  'src/main.ts':
    "import { Square, square } from './shapes';\nexport const tile = new Square(square(2));\n",
  [ODD_FILE]: "import { square } from '../shapes';\r\nexport const odd = ['😀😀', square(3)];\r\n",
  'outside/check.ts': "import { square } from '../src/shapes';\nsquare(4);\n",
  'js/lib.js': 'export function greet(name) {\n  return name;\n}\n',
  'js/app.js': "import { greet } from './lib.js';\ngreet('you');\n",
  'py/lib.py': 'def double(value: int) -> int:\n    return value * 2\n',
  'py/app.py': 'from lib import double\n\nfour: int = double(2)\n',
  'sample.toy': 'def outer\n  def inner\n    TODO\n  end\n  inner\nend\n',
  'notes.txt': 'Some notes.\n',
};

/** For each language: a file, its text broken and mended, and the problem. */
export const FAULTS = {
  TypeScript: {
    written: 'src/flip.ts',
    broken: "export const n: number = 'a';\n",
    mended: "export const n: string = 'a';\n",
    problem: /^src\/flip\.ts:1:14 error .* \(ts 2322\)$/,
  },
  'a TypeScript import': {
    written: 'src/flip-lib.ts',
    asked: 'src/flip-user.ts',
    broken: "export const n = 'a';\n",
    mended: 'export const n = 123;\n',
    problem: /^src\/flip-user\.ts:2:14 error .* \(ts 2322\)$/,
  },
  JavaScript: {
    written: 'js/flip.js',
    broken: 'export const n = ;\n',
    mended: 'export const n = 1;\n',
    problem: /^js\/flip\.js:1:18 error .* \(ts 1109\)$/,
  },
  JSON: {
    written: 'flip.json',
    broken: '{ "a": }\n',
    mended: '{ "a": 1 }\n',
    problem: /^flip\.json:1:8 error Value expected \(json 516\)$/,
  },
  CSS: {
    written: 'flip.css',
    broken: 'a { color: ; }\n',
    mended: 'a { color: red; }\n',
    problem: /^flip\.css:1:12 error property value expected \(css css-propertyvalueexpected\)$/,
  },
  Python: {
    written: 'py/flip.py',
    broken: 'n: int = "a"\n',
    mended: 'n: str = "a"\n',
    problem: /^py\/flip\.py:1:10 error .* \(Pyright reportAssignmentType\)$/,
  },
  'a Python import': {
    written: 'py/flip_lib.py',
    asked: 'py/flip_user.py',
    broken: 'n = "a"\n',
    mended: 'n = 123\n',
    problem: /^py\/flip_user\.py:2:10 error .* \(Pyright reportAssignmentType\)$/,
  },
};

/** The files that `FAULTS` needs. */
export const FAULT_FILES = {
  ...Object.fromEntries(Object.values(FAULTS).map(({ written, mended }) => [written, mended])),
  'src/flip-user.ts': "import { n } from './flip-lib';\nexport const m: number = n;\n",
  'py/flip_user.py': 'from flip_lib import n\nm: int = n\n',
};
