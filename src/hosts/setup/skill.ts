import { lstatSync, mkdirSync, readlinkSync, symlinkSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { word } from '../../core/base/safe-text';
import { removeFile } from '../../core/store/files';
import { userDataFolder } from '../../core/store/folders';
import { writeUserFile } from '../../core/store/user-files';
import { skillText } from '../../core/team/protocol';
import { claudeFolder } from '../claude/setup';
import { codexHome } from '../codex/setup';
import { inHome } from './entries';

export interface SkillLink {
  path: string;
  /** `taken`: something that is not Pair's link is there, and was left alone. */
  outcome: 'linked' | 'unlinked' | 'present' | 'absent' | 'taken';
}

export interface SkillReport {
  isDryRun: boolean;
  links: SkillLink[];
}

const skillFolder = () => join(userDataFolder(), 'skill', 'pair');

function currentLinks(): SkillLink[] {
  return [claudeFolder(), codexHome(), inHome('.agents')].map((folder) => {
    const path = join(folder, 'skills', 'pair');
    return { path, outcome: whatIsAt(path) };
  });
}

function whatIsAt(path: string): SkillLink['outcome'] {
  const stats = lstatSync(path, { throwIfNoEntry: false });
  if (!stats) return 'absent';
  const target = stats.isSymbolicLink() ? resolve(dirname(path), readlinkSync(path)) : undefined;
  return target === skillFolder() ? 'present' : 'taken';
}

export async function linkSkill(isDryRun = false): Promise<SkillReport> {
  const links = currentLinks();
  if (!isDryRun) {
    mkdirSync(skillFolder(), { recursive: true });
    writeUserFile(join(skillFolder(), 'SKILL.md'), skillText());
  }
  for (const link of links.filter(({ outcome }) => outcome === 'absent')) {
    link.outcome = 'linked';
    // One skills folder is often a link to another, so the link may have appeared by now.
    if (isDryRun || whatIsAt(link.path) !== 'absent') continue;
    mkdirSync(dirname(link.path), { recursive: true });
    // On Windows a junction needs no privilege. Elsewhere the type is ignored.
    symlinkSync(skillFolder(), link.path, 'junction');
  }
  return { isDryRun, links };
}

export function unlinkSkill(isDryRun = false): SkillReport {
  const links = currentLinks();
  for (const link of links.filter(({ outcome }) => outcome === 'present')) {
    link.outcome = 'unlinked';
    if (!isDryRun) removeFile(link.path);
  }
  return { isDryRun, links };
}

export function skillReportText({ isDryRun, links }: SkillReport): string {
  const phrases = {
    linked: isDryRun ? 'would be linked' : 'linked',
    unlinked: isDryRun ? 'would be unlinked' : 'unlinked',
    present: 'already linked',
    absent: 'not linked',
    taken: "left alone, since it is not Pair's link",
  };
  return links.map(({ path, outcome }) => `${word(path)}: ${phrases[outcome]}`).join('\n');
}
