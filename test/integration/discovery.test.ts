import { relative } from 'node:path';
import { expect, test } from 'vitest';
import { findRepos } from '../../src/editor/discovery';
import { scratchRepo } from '../support/fixtures';

test('a folder gives the repository around it, those inside it and their submodules', async () => {
  const [repo, library] = [scratchRepo(), scratchRepo()];
  repo.git('-c', 'protocol.file.allow=always', 'submodule', 'add', library.root, 'vendor/my lib');
  repo.git('config', '-f', '.gitmodules', 'submodule.outside.path', library.root);
  repo.git('init', '-q', 'tool');
  const found = async (folder) =>
    (await findRepos(folder)).map(({ root }) => relative(repo.root, root).replaceAll('\\', '/'));

  expect(await found(repo.root)).toEqual(['', 'tool', 'vendor/my lib']);
  expect(await found(repo.path('src'))).toEqual(['']);
  expect(await found(repo.home)).toEqual([]);
});
