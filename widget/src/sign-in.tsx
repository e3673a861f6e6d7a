import { useRef, useState } from "preact/hooks";
import { Client, type Failure } from "./client";
import { Modal } from "./modal";
import { Trouble } from "./shared";

export function SignIn({ server, admit, close }: { server: URL; admit: (staff: Client) => void; close: () => void }) {
  const input = useRef<HTMLInputElement>(null);
  const [failure, setFailure] = useState<Failure>();

  async function submit(event: Event, dismiss: () => void) {
    event.preventDefault();
    const staff = new Client(server, input.current!.value.trim());
    try {
      await staff.call("opening");
    } catch (error) {
      return setFailure(error as Failure);
    }
    if (!input.current) return; // Cancelled meanwhile.
    dismiss();
    admit(staff);
  }

  return (
    <Modal kind="sign-in" label="工作人员登录" close={close}>
      {(dismiss) => (
        <form onSubmit={(event) => submit(event, dismiss)}>
          <h2>工作人员登录</h2>
          <label>
            工作人员令牌
            <input ref={input} type="password" autocomplete="off" required pattern=".*\S.*" />
          </label>
          <p class="aside">登录后可以查到非公开资料。令牌不会保存，刷新或关闭页面即退出。</p>
          {failure && <Trouble failure={failure} />}
          <div class="buttons">
            <button type="button" onClick={dismiss}>
              取消
            </button>
            <button class="primary">登录</button>
          </div>
        </form>
      )}
    </Modal>
  );
}
