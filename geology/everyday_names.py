"""Words that visitors use and catalogues do not."""


def _table(text: str) -> dict[str, tuple[str, ...]]:
    entries = (entry.split("=") for entry in text.split())
    return {word: tuple(meant.split(",")) for words, meant in entries for word in words.split(",")}


# Categories and funding are kept as catalogued, so a word means the archive's values that contain one of these parts.
CATALOGUED_AS = {
    "category": _table(
        """
        区调,区域调查,区域地质调查,区域地质=区域调查,区域地质,区调 矿产勘查,矿产勘察,矿勘,固体矿产勘查=矿产勘查
        水工环,水工环地质,水文工程环境,水工环调查=水工环 物化遥,物化探遥感,物化遥感=物化遥
        科研,科学研究,地质科研,地质研究,研究类,地质科学=科学研究,科研 海洋地质,海洋调查=海洋 技术方法类=技术方法
        """
    ),
    "funding": _table(
        """
        中央,中央财政,国家财政,中央资金,中央财政资金,国拨,国家出资,国家投资,中央经费=中央
        地方财政,地方资金,地方财政资金,地方政府,地财=地方
        财政,财政资金=财政 社会资金,社会资本,商业资金,民间资本=社会
        自筹,自筹资金,单位自筹,自己掏钱,自筹经费,自掏腰包=自筹
        """
    ),
}

REGION_GROUPS = _table(
    """
    南疆=巴音郭楞蒙古自治州,阿克苏地区,克孜勒苏柯尔克孜自治州,喀什地区,和田地区 东疆=哈密市,吐鲁番市
    北疆=乌鲁木齐市,克拉玛依市,昌吉回族自治州,博尔塔拉蒙古自治州,伊犁哈萨克自治州,塔城地区,阿勒泰地区,石河子市
    全疆=新疆维吾尔自治区
    """
)

METHOD_SLANG = _table(
    """
    钻,钻子,钻机,打过钻孔,打了钻孔=钻探 槽子,槽,挖槽=槽探 硐子,硐,巷道,掘进=坑探 水系=水系沉积物测量 土壤=土壤测量
    卫片=遥感解译
    """
)
