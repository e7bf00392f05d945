import { render } from 'preact';
import { App } from './app';
import { ignoreStraySecondClicks } from './second-click';

ignoreStraySecondClicks();
const container = document.getElementById('app');
if (container) render(<App />, container);
