// Runs programs against a stand-in for the A2A SDK 0.3. The input and the output are as in serve.py.
import { createInterface } from 'node:readline';
import vm from 'node:vm';

async function serve(files, environment) {
  let served;
  const libraries = {
    '@a2a-js/sdk/server': { DefaultRequestHandler: class { constructor(card) { served = card; } } },
    'node:fs': { readFileSync: (name) => files[name] },
  };
  const load = (name) => {
    const library = libraries[name];
    if (!library) return new vm.SourceTextModule(files[name.replace('./', '')]);
    return new vm.SyntheticModule(Object.keys(library), function () {
      for (const [key, value] of Object.entries(library)) this.setExport(key, value);
    });
  };
  process.env = { ...environment };
  const modules = {};
  const main = load('./main.js');
  await main.link((name) => (modules[name] ??= load(name)));
  await main.evaluate();
  return JSON.parse(JSON.stringify(served, (key, value) => {
    if (value === undefined || value === null) throw new TypeError(`${key} has no value`);
    return value;
  }));
}

for await (const line of createInterface({ input: process.stdin })) {
  const { files, environments } = JSON.parse(line);
  let cards = [];
  try {
    for (const environment of environments) cards.push(await serve(files, environment));
  } catch {
    cards = [];
  }
  console.log(JSON.stringify(cards));
}
