import type { Scope } from '../../base/repo';
import { withPlan } from './plan';
import { type Standing, standingOf } from './standing';

export function listBranches(scope: Scope): Promise<{ trunk: string; branches: Standing[] }> {
  return withPlan(scope, 'The branches cannot be listed', async (plan) => {
    const others = plan.branches.all.filter(({ name }) => name !== plan.trunk);
    return {
      trunk: plan.trunk,
      branches: await Promise.all(others.map((each) => standingOf(plan, each))),
    };
  });
}
