interface Page {
  /** Where `dist/webview` is served from, without the last slash. */
  assets: string;
  /** The CSP source that matches those assets. */
  source: string;
  host: 'editor' | 'browser';
  /** The tag of the language that the page's words are in. */
  language: string;
  /** The panels that it shows, from `webview/panels/table.ts`. All of them by default. */
  panels?: string[];
}

export function contentSecurityPolicy(source: string): string {
  const own = ['script-src', 'style-src', 'font-src', 'img-src', 'connect-src'];
  const nothing = ['default-src', 'base-uri', 'form-action'];
  return [
    ...nothing.map((directive) => `${directive} 'none'`),
    ...own.map((directive) => `${directive} ${source}`),
  ].join('; ');
}

/** The page that loads the app. Nothing from a repository goes into it. */
export function pageHtml({ assets, source, host, language, panels = [] }: Page): string {
  return `<!doctype html>
<html lang="${language}" data-host="${host}" data-panels="${panels.join(' ')}">
  <head>
    <meta charset="utf-8">
    <meta http-equiv="Content-Security-Policy" content="${contentSecurityPolicy(source)}">
    <meta name="viewport" content="width=device-width, initial-scale=1">
    <title>Pair</title>
    <link rel="icon" href="${assets}/icon.svg">
    <link rel="stylesheet" href="${assets}/app.css">
  </head>
  <body>
    <div id="app"></div>
    <script src="${assets}/app.js"></script>
  </body>
</html>
`;
}
