// For staff: what visitors asked and did not get.

import { useState } from "preact/hooks";
import type { Unanswered } from "./replies";
import { Loaded, useLoading, useShared } from "./shared";

const REASONS: Record<string, string> = {
  nothing_found: "没有结果",
  off_topic: "与馆藏无关",
  unknown_name: "名称不存在",
  not_recorded: "目录未著录",
  not_understood: "没有理解",
  no_earlier_question: "缺少上文",
};

export default function UnansweredLog() {
  const [cleared, setCleared] = useState(false);
  return <Log key={cleared} method={cleared ? "DELETE" : "GET"} clear={() => setCleared(true)} />;
}

function Log({ method, clear }: { method: string; clear: () => void }) {
  const { client } = useShared();
  const log = useLoading(() => client.call<Unanswered>("unanswered", undefined, method));
  return (
    <Loaded from={log}>
      {({ size, questions }) =>
        !questions.length ? (
          <p class="empty">{size ? "还没有未答的问题。" : "未答问题记录已经关闭（DIWEN_QUESTION_LOG=0）。"}</p>
        ) : (
          <>
            <div class="heading">
              <p class="aside">访客问过、但被拒答或没有结果的问题，问得多的在前。只保留最近的 {size} 条。</p>
              <button onClick={() => confirm("清空全部未答问题？清空后不能恢复。") && clear()}>清空</button>
            </div>
            <table>
              <thead>
                <tr>
                  <th>问题</th>
                  <th>原因</th>
                  <th>次数</th>
                  <th>最近一次</th>
                </tr>
              </thead>
              <tbody>
                {questions.map(({ question, understood, reason, times, last }) => (
                  <tr>
                    <td>
                      {question}
                      {understood && <p class="aside">理解为：{understood}</p>}
                    </td>
                    <td>{REASONS[reason] ?? reason}</td>
                    <td>{times}</td>
                    <td class="aside">{new Date(last).toLocaleDateString("zh-CN")}</td>
                  </tr>
                ))}
              </tbody>
            </table>
          </>
        )
      }
    </Loaded>
  );
}
