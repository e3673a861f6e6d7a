"""Commodities, their classes, and the ways in which they are written."""

import re

from geology.vocabulary import Vocabulary, any_of

_MEMBERS = {
    "金属矿产": "黑色金属 有色金属 贵金属 三稀 多金属",
    "三稀": "稀有金属 稀土 稀散金属",
    "黑色金属": "铁 锰 铬 钒 钛",
    "有色金属": "铜 铅 锌 镍 钴 钨 锡 钼 锑 铝 镁 铋 汞",
    "贵金属": "金 银 铂族",
    "铂族": "铂 钯 铱 铑 锇 钌",
    "稀有金属": "锂 铍 铌 钽 锆 铪 锶 铷 铯",
    "稀土": "镧 铈 镨 钕 钐 铕 钆 铽 镝 钬 铒 铥 镱 镥 钇",
    "稀散金属": "锗 镓 铟 铊 铼 镉 钪 硒 碲",
    "云母": "白云母 金云母",
    "长石": "钾长石 钠长石",
    "能源矿产": "煤 石油 天然气 煤层气 页岩气 油页岩 油砂 天然沥青 石煤 铀 钍 地热 天然气水合物",
    "水气矿产": "地下水 矿泉水 二氧化碳气 氦气",
    "非金属矿产": """金刚石 石墨 磷 自然硫 硫铁矿 钾盐 硼 水晶 刚玉 蓝晶石 夕线石 红柱石 硅灰石 钠硝石 钾硝石 滑石
        石棉 蓝石棉
        云母 长石 石榴子石 叶蜡石 透辉石 透闪石 蛭石 沸石 明矾石 芒硝 石膏 重晶石 毒重石 天然碱 方解石 冰洲石 菱镁矿
        萤石 宝石 玉石 电气石 玛瑙 石灰岩 泥灰岩 白垩 白云岩 石英岩 砂岩 石英砂 脉石英 硅石 硅藻土 页岩 高岭土 陶瓷土
        耐火粘土 凹凸棒石 海泡石 伊利石 膨润土 粘土 橄榄岩 蛇纹岩 玄武岩 辉绿岩 辉长岩 安山岩 闪长岩 花岗岩 珍珠岩
        浮石 凝灰岩 火山灰 大理岩 板岩 片麻岩 泥炭 盐 镁盐 碘 溴 砷 砂石""",
}
CLASS_OF = {member: group for group, names in _MEMBERS.items() for member in names.split()}

COMMODITIES = Vocabulary(
    " ".join([*_MEMBERS, *CLASS_OF])
    + """
    金=砂金,岩金,沙金,黄金,脉金,原生金 银=白银 锡=砂锡,锡石 铬=铬铁,铬铁矿,铬砂 铝=铝土,铝土矿 钛=钛铁矿,金红石,钛铁砂
    铁=磁铁矿,赤铁矿,菱铁矿,褐铁矿,镜铁矿,磁铁,富铁,贫铁 钒+钛+铁=钒钛磁铁矿 铜=黄铜矿,斑岩铜,富铜 钼=辉钼矿
    钨=白钨,黑钨 锑=辉锑矿 铅=方铅矿 锌=闪锌矿 锰=菱锰矿,软锰矿 汞=辰砂,朱砂 锶=天青石 锆=锆英石 铍=绿柱石
    锂=锂辉石,锂云母,盐湖卤水锂,卤水锂,盐湖锂 铂族=铂族金属,铂族元素 稀土=稀土金属,轻稀土,重稀土
    稀散金属=稀散元素,分散元素
    稀有金属=稀有元素 三稀=三稀金属,三稀矿产 金属矿产=金属 非金属矿产=非金属 有色金属=有色 能源矿产=能源
    煤=煤炭,无烟煤,烟煤,褐煤,焦煤 石油=原油,油田,油藏 天然气=气田,气藏 石油+天然气=油气 地热=地热水,地下热水,干热岩
    石灰岩=灰岩,石灰石 白云岩=白云石 大理岩=大理石,汉白玉 花岗岩=花岗石 硫铁矿=黄铁矿,硫铁 菱镁矿=菱镁
    盐=岩盐,石盐,湖盐,食盐,池盐 钾盐=钾,钾石盐 硼=硼砂,硼镁石 磷=磷灰石,磷块岩 自然硫=硫磺,硫黄,硫 砷=雄黄,雌黄
    石榴子石=石榴石 叶蜡石=叶腊石 夕线石=矽线石 萤石=氟石,莹石 粘土=黏土
    耐火粘土=耐火黏土 陶瓷土=瓷土,陶土,瓷石 玉石=玉,和田玉,软玉,翡翠 宝石+玉石=宝玉石 水晶=压电水晶 蛇纹岩=蛇纹石
    砂石=砂石料,砂砾石,建筑用砂 脉石英=石英 石膏=硬石膏 石棉=温石棉 石墨=晶质石墨
    金=AU 银=AG 铜=CU 铅=PB 锌=ZN 铁=FE 锰=MN 铬=CR 钛=TI 镍=NI 钴=CO 钨=W 锡=SN 钼=MO 锑=SB 汞=HG 铝=AL 铋=BI 锂=LI
    铍=BE
    铌=NB 钽=TA 铂=PT 钒=V 铀=U
    """
)
ORE_MINERALS = frozenset(
    "黄铁矿 黄铜矿 辉钼矿 辉锑矿 方铅矿 闪锌矿 褐铁矿 锡石 辰砂 石英 长石 云母 方解石 钾长石 白云母 石榴石".split()
)
"""On their own, these words mean the mineral. 铬铁矿 or 萤石 on its own means the commodity."""

_WORD = f"(?:{any_of(COMMODITIES.meanings)})"
COMMODITY_RUN = re.compile(rf"{_WORD}(?:{_WORD}|\({_WORD}(?:、?{_WORD})*\))*")
"""Commodities written together, as in 铜镍, 金(锑) and 铅锌多金属."""

# Words that may stand among commodities without changing them.
_QUALIFIER = re.compile(r"\w{1,4}用|饰面|石材|矿产|资源|矿石|矿床|[矿类等及和与()、,\-]")


def read_commodities(text: str) -> list[str]:
    """铜镍矿 gives 铜 and 镍. A word that merely contains a commodity, such as 金窝子, gives nothing."""
    if _QUALIFIER.sub("", COMMODITIES.pattern.sub("", text)):
        return []
    return COMMODITIES.read(text)
