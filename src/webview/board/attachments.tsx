import { attachmentPath, type BoardEvent } from '../../core/board/event';
import { oneLine } from '../../core/text/safe';
import { usePage } from '../hooks';
import { Icon } from '../parts/icon';
import { isInEditor } from '../transport';

/** The dashboard serves no files, so there an attachment shows the path to open it by. */
export function Attachments({ of: { attachments = [] } }: { of: BoardEvent }) {
  const { open } = usePage();
  return attachments.map((attachment) => {
    const path = attachmentPath(attachment);
    return (
      <div key={path} class="refs" title={attachment.preview}>
        <Icon name="attach" />{' '}
        {isInEditor ? (
          <button type="button" class="link clipped" onClick={() => open(path)}>
            {oneLine(attachment.name)}
          </button>
        ) : (
          <code>{oneLine(path)}</code>
        )}
      </div>
    );
  });
}
