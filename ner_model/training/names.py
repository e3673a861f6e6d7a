"""Names for generated text: real ones from vocabularies and corpora, and invented ones against memorising."""

from collections.abc import Callable, Sequence
from functools import partial
from random import Random

from geology.commodities import CLASS_OF, COMMODITIES
from geology.regions import gazetteer
from geology.work import METHODS, STAGES
from ner_model.training.rewording import common_verbs, words_by_kind

_SURNAMES = (
    "王李张刘陈杨黄赵吴周徐孙马朱胡郭何高林罗郑梁谢宋唐许韩冯邓曹彭曾肖田董袁潘于蒋蔡余杜叶程苏魏吕丁任沈姚卢姜崔钟谭陆"
    "汪范金石廖贾夏韦付方白邹孟熊秦邱江尹薛闫段雷侯龙史陶黎贺顾毛郝龚邵万钱严覃武戴莫孔向汤常康易乔文"
)
_COMPOUND_SURNAMES = ["司马", "上官", "诸葛", "欧阳", "皇甫", "慕容", "东方", "令狐"]
_GIVEN = (
    "伟芳娜敏静丽强磊军洋勇艳杰娟涛明超秀霞平刚桂英华建国文志海晓东新民永德斌辉玲红梅兰玉萍鹏飞宇浩凯俊峰波宁龙林祥瑞春生"
    "福庆忠义仁礼智信学成光荣振家宝金银铁山江河云雪松柏青立中正天世长广宏鸿昌盛兴旺子思雨欣怡婷慧颖琳璐博睿轩泽铭锦远航健"
)
_SYLLABLES = (
    "阿克孜尔布拉喀库都塔格萨依巴音乌兰托木提吐鲁沙哈达坂苏图勒恰特吾买热合曼古丽艾力江别列斯坦奥尤诺日扎西多吉"
    "卡玛错嘎仁朗曲隆查干敖包呼和陶盖额登楚舒赛罕博罗科努觉祁漫柯坪彦那仓普琼色洛帕米"
)
_PLACE_HEADS = (
    "大小老新东西南北上下前后黑白红黄青绿金银铜铁锡煤玉石沙盐龙虎马牛羊狼鹰凤鹿鸡松柳杨桃梨枣榆槐竹梅花草芦苇双三五七八九"
    "长高平清冷热甜苦干野天云月星王李张刘赵陈何高家水火窑庙寺磨碾"
)
_PLACE_TAILS = """
    山 沟 岭 坪 湾 洼 峪 庄 河 泉 滩 井 湖 坡 梁 台 川 岗 坝 冲 塘 峰 洞 口 寨 店 营 屯 堡 窝 厂 坑 溪 岩 崖 嘴 垭
    墩 峡 池 沟 山 山 子 沟门 山口 梁子 湾子 窝铺 洞沟 达坂 布拉克 萨依 塔格 库都克 郭勒 乌拉 敖包 陶勒盖 错 拉 曲
    弄
""".split()
_RANGES = """
    秦岭 昆仑 天山 祁连 太行 南岭 大兴安岭 冈底斯 三江 扬子 华北 华南 塔里木 准噶尔 柴达木 羌塘 鄂尔多斯 燕山 阴山
    胶东
""".split()
_ROCKS = """
    花岗岩 闪长岩 辉长岩 玄武岩 安山岩 流纹岩 凝灰岩 砂岩 粉砂岩 泥岩 页岩 砾岩 灰岩 白云岩 大理岩 片麻岩 片岩 板岩
    千枚岩 石英岩 矽卡岩 橄榄岩 辉绿岩 伟晶岩 花岗闪长岩 花岗斑岩 硅质岩 英安岩
""".split()
_MINERALS = """
    黄铁矿 黄铜矿 磁铁矿 赤铁矿 褐铁矿 磁黄铁矿 方铅矿 闪锌矿 辉钼矿 辉锑矿 斑铜矿 辉铜矿 白钨矿 黑钨矿 毒砂 锡石
    自然金 孔雀石 石英 方解石 绢云母 绿泥石 萤石 重晶石 锂辉石 绿柱石 铬铁矿 镍黄铁矿 菱铁矿 钛铁矿 石墨 长石 自然银
    银金矿
""".split()
_WORDS = "论文 课题 学生 项目 规划 春天 旅游 工程 研究 方案 会议 材料 技术 设备 环境 历史 公司 老师 调研 考察".split()


class Names:
    """`lists` maps each name that a grammar can use to a function that draws one."""

    def __init__(
        self,
        random: Random,
        places: Sequence[str] = (),
        rocks: Sequence[str] = (),
        minerals: Sequence[str] = (),
        words: Sequence[str] = (),
    ) -> None:
        self._random = random
        self._places = places
        regions = gazetteer()
        by_level: dict[int, list[str]] = {1: [], 2: [], 3: []}
        short: list[str] = []
        for spellings in (regions.full_spellings, regions.short_spellings):
            for spelling, (key, *_) in sorted(spellings.items()):
                level = regions.divisions[key].level
                # Most exploration is in the west, and most of its names are unlike the rest.
                weight = 6 if regions.divisions[key].code.startswith(("15", "54", "63", "65")) else 1
                bare = spellings is regions.short_spellings and level > 1
                (short if bare else by_level[level]).extend([spelling] * weight)
        elements = [name for name in CLASS_OF if len(name) == 1 and name not in "煤盐"]
        nonmetals = [word for word, forms in COMMODITIES.meanings.items() if CLASS_OF.get(forms[0]) == "非金属矿产"]
        self.lists: dict[str, Callable[[], str]] = {
            "place": self.place,
            "range": self._range,
            "person_name": self._person,
            "province": self._from(by_level[1]),
            "prefecture": self._from(by_level[2]),
            "county": self._from(by_level[3]),
            "short_division": self._from(short),
            "metal": self._from([*"金铜铁铅锌银" * 12, *"锰铬钒钛镍钴钨锡钼锑锂铍铌钽铀" * 3, *elements]),
            "nonmetal": self._from([word for word in nonmetals if not word.endswith("矿")]),
            "ore_word": self._from([word for word in COMMODITIES.meanings if word.endswith("矿")]),
            "method_word": self._from(list(METHODS.meanings)),
            "stage_word": self._from([*STAGES.meanings, "祥查"]),
            "rock_word": self._from(_ROCKS * (1 + len(rocks) // len(_ROCKS)) + list(rocks)),
            "mineral_word": self._from(_MINERALS * (1 + len(minerals) // len(_MINERALS)) + list(minerals)),
            "verb": self._from(common_verbs()),
            "word": self._from([*_WORDS, *words]),
        }

    def _from(self, words: Sequence[str]) -> Callable[[], str]:
        return partial(self._random.choice, words)

    def _letters(self, letters: str, least: int, most: int) -> str:
        return "".join(self._random.choices(letters, k=self._random.randint(least, most)))

    def place(self) -> str:
        if self._random.random() < 0.12:
            # Hills and gullies are named after anything at all.
            noun = self._random.choice(words_by_kind()["n"])[:2]
            return noun + self._random.choice(["", "", "", "", *"东西南北"]) + self._random.choice(_PLACE_TAILS)
        draw = self._random.random()
        if draw < 0.45 and self._places:
            return self._random.choice(self._places)
        if draw < 0.58:
            return self._letters(_SYLLABLES, 2, 6)
        if draw < 0.66:
            return self._letters(_SYLLABLES, 2, 3) + self._random.choice(_PLACE_TAILS)
        if draw < 0.72:
            return (
                self._random.choice("金银铜铁锡") + self._letters(_SYLLABLES + _PLACE_HEADS, 0, 2) + self.place()[-2:]
            )
        return self._letters(_PLACE_HEADS, 1, 2) + self._random.choice(_PLACE_TAILS)

    def _range(self) -> str:
        draw = self._random.random()
        if draw < 0.25:
            return self._random.choice(["", "", "东", "西", "南", "北", "中"]) + self._random.choice(_RANGES)
        if draw < 0.35:
            return self.place() + self._random.choice(["-", "—", "--"]) + self.place()
        if draw < 0.45:
            return self._random.choice("东西南北") + self.place()
        return self.lists["short_division"]() if draw < 0.55 else self.place()

    def _person(self) -> str:
        draw = self._random.random()
        if draw < 0.1:
            return (
                self._letters(_SYLLABLES, 2, 4) + self._random.choice(["·", "·", ""]) + self._letters(_SYLLABLES, 2, 4)
            )
        surname = self._random.choice(_COMPOUND_SURNAMES if draw < 0.14 else _SURNAMES)
        return surname + self._letters(_GIVEN, 1 if draw > 0.7 else 2, 2)
