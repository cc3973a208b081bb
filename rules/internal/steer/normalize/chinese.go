package normalize

import (
	"strings"
	"sync"
)

// simplified maps the traditional Chinese characters that the word lists need to their simplified forms.
var simplified = sync.OnceValue(func() map[rune]rune {
	forms := make(map[rune]rune, strings.Count(traditionalPairs, " "))
	for pair := range strings.FieldsSeq(traditionalPairs) {
		chars := []rune(pair)
		forms[chars[0]] = chars[1]
	}
	return forms
})

const traditionalPairs = `
視视 萬万 顧顾 員员 師师 購购 買买 賣卖 貨货 產产 點点 擇择 鈕钮 彈弹 刪删 備备 註注 欄栏 個个 憶忆
長长 遺遗 餘余 驟骤 範范 圍围 適适 揮挥 講讲 誠诚 釋释 暫暂 腦脑 電电 盤盘 雲云 讚赞 擬拟 揚扬 辦办
簽签 夾夹 徹彻 尋寻 幾几 樣样 煩烦 勞劳 駕驾 順顺 額额 無无 記记 棄弃 拋抛 丟丢 蓋盖 寫写 繞绕 過过
會会 別别 們们 這这 該该 則则 規规 設设 統统 詞词 說说 導导 條条 約约 來来 當当 現现 從从 開开 後后
發发 傳传 轉转 給给 話话 對对 歷历 錄录 數数 據据 資资 訊讯 戶户 隱隐 瞞瞒 訴诉 讓让 曉晓 覺觉 靜静
讀读 鑰钥 碼码 憑凭 證证 環环 變变 輸输 顯显 複复 復复 覆复 選选 優优 總总 遠远 終终 務务 體体 請请
須须 應应 確确 認认 審审 權权 許许 詢询 問问 執执 動动 級级 為为 與与 將将 於于 內内 廢废 銷销 舊旧
訪访 獲获 檔档 郵邮 網网 連连 鏈链 託托 調调 競竞 爭争 險险 惡恶 賴赖 語语 機机 閱阅 處处 單单 絕绝
嚴严 謊谎 騙骗 稱称 聲声 報报 検检 檢检 測测 識识 攔拦 擊击 護护 禦御 類类 獄狱 帳账 賬账 號号 聯联
絡络 繫系 標标 頭头 驗验 預预 經经 徵征 併并 並并 帶带 貼贴 裡里 裏里 麼么 論论 僅仅 編编 劃划 緊紧
輯辑 維维 啟启 進进 間间 談谈 紀纪 參参 錢钱 銀银 洩泄 負负 責责 屬属 準准 覽览 瀏浏 關关 閉闭 擔担
製制 裝装 夠够 沒没 還还 時时 項项 價价 費费 幫帮 見见 業业 實实 聽听 遞递 換换 掃扫 蒐搜 薦荐 評评
擾扰 細细 滿满 題题 結结 詳详 載载 廠厂 臺台 軟软 庫库 響响 偽伪 妳你 囑嘱 衝冲 敗败 續续 彙汇 匯汇
廣广 誇夸 觸触 斬斩 場场 雙双 隻只 邊边 運运 營营 畢毕 竊窃 誤误 綁绑 圖图 積积 減减 緘缄 傭佣 錯错
狀状 況况 歸归 屆届 質质 頂顶 遲迟 鍵键 頁页 戲戏 臨临 牽牵 驚惊 難难 義义 儘尽 盡尽 輕轻 寶宝 職职
專专 獨独 創创 團团 隊队 雖虽 卻却 剛刚 輪轮 階阶 節节 試试 誘诱 紅红 線线 陳陈 舉举 勸劝 區区`
