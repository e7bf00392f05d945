// A bundle of its own, which keeps the settings parsers out of what each hook loads.
export { applySetup, planSetup, wireNewWorktrees } from './apply';
export { diagnose } from './diagnose';
export { linkSkill, skillReportText, unlinkSkill } from './skill';
export { diagnosisText, setupText } from './text';
