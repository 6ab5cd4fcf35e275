// npm run docs: writes the generated pages, and records what is new in the public surface.
import fs from 'node:fs';
import { Editor } from '../rig/editor';
import { scratch } from '../rig/support';
import { generatedPages } from './pages';
import { PROVIDERS, toolsByProvider } from './product';
import { breaks, currentSurface, readReleased, RELEASED_FILE } from './surface';

async function write() {
  const editor = await Editor.start({ extensions: PROVIDERS });
  let groups, surface;
  try {
    const window = await editor.open(scratch());
    groups = await toolsByProvider(window);
    surface = await currentSurface(groups, window);
  } finally {
    await editor.stop();
  }
  for (const [file, text] of await generatedPages(groups)) fs.writeFileSync(file, text);

  const broken = breaks(readReleased(), surface);
  if (broken.length > 0) throw new Error(`These break what was released:\n${broken.join('\n')}`);
  fs.writeFileSync(RELEASED_FILE, `${JSON.stringify(surface, null, 2)}\n`);
}

write().catch((error) => {
  console.error(error);
  process.exitCode = 1;
});
