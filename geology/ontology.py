"""Every entity type and relation. The graph schema, catalogue columns, templates and docs derive from these."""

from dataclasses import dataclass


@dataclass(frozen=True)
class EntityType:
    key: str
    chinese: str
    counter: str = "个"

    @property
    def label(self) -> str:
        """The node label in Cypher."""
        return self.key.title().replace("_", "")


@dataclass(frozen=True)
class Relation:
    key: str
    chinese: str
    """The relationship type in Cypher, and the usual catalogue header."""
    targets: tuple[str, ...]
    synonyms: tuple[str, ...] = ()
    """Other words for it, in headers and questions alike."""
    source: str = "holding"


TYPES = {
    entity.key: entity
    for entity in (
        EntityType("holding", "案卷", "份"),
        EntityType("person", "工作人员", "位"),
        EntityType("organisation", "单位", "家"),
        EntityType("method", "工作方法", "种"),
        EntityType("scale", "比例尺", "种"),
        EntityType("belt", "成矿带"),
        EntityType("tectonic_unit", "大地构造单元"),
        EntityType("commodity", "矿种"),
        EntityType("category", "资料类别"),
        EntityType("funding", "资金来源", "种"),
        EntityType("secrecy", "密级", "种"),
        EntityType("region", "行政区"),
        EntityType("year", "形成年份"),
        EntityType("stage", "工作程度", "种"),
        EntityType("sheet", "图幅号"),
        EntityType("site", "矿区"),
        EntityType("rock", "岩石", "种"),
        EntityType("mineral", "矿物", "种"),
        EntityType("stratum", "地层"),
        EntityType("structure", "构造"),
        EntityType("geologic_age", "地质年代"),
    )
}


def _relation(key: str, chinese: str, targets: str, synonyms: str = "", source: str = "holding") -> Relation:
    return Relation(key, chinese, tuple(targets.split()), tuple(synonyms.split()), source)


# A relation whose key is a type's key is the only one that leads from a holding to that type.
RELATIONS = {
    relation.key: relation
    for relation in (
        _relation("creator", "形成人", "person", "形成者"),
        _relation("submitter", "汇交人", "person organisation", "汇交者 提交人"),
        _relation("author", "编著者", "person", "作者 编写人 编者 编著人 编写者 编写人员 著者 撰写人 执笔人"),
        _relation("leader", "项目负责人", "person", "负责人 项目负责 主持人 项目经理 项目组长"),
        _relation("digitiser", "电子文档制作人", "person", "电子文件制作人 电子文档制作者 制作人"),
        _relation("inspector", "验收案卷人", "person", "案卷验收人 验收人"),
        _relation("receiver", "馆藏部门接收人", "person", "馆藏接收人 接收人"),
        _relation("contractor", "承担单位", "organisation", "项目承担单位 承担机构"),
        _relation("approver", "批准机构", "organisation", "批准单位 审批机构 审批单位 批准部门 批准机关 审批部门"),
        _relation("producer", "形成单位", "organisation", "编制单位 编写单位"),
        _relation("submitting_unit", "汇交单位", "organisation", "提交单位 汇交机构"),
        _relation("employer", "工作单位", "organisation", "所在单位 所属单位 作者单位", source="person"),
        _relation("method", "工作方法", "method", "工作手段 勘查方法 勘查手段 技术方法"),
        _relation("scale", "工作比例尺", "scale", "比例尺"),
        _relation("tectonic_unit", "大地构造", "tectonic_unit", "大地构造单元 大地构造位置 构造单元 构造位置"),
        _relation("belt", "成矿带", "belt", "成矿区带"),
        _relation("secrecy", "密级", "secrecy", "保密级别 保密等级 秘密等级"),
        _relation("commodity", "矿种", "commodity", "矿产名称 矿产 主要矿种 矿产种类 矿产代码"),
        _relation("funding", "资金来源", "funding", "经费来源 资金渠道 资金类型 出资来源"),
        _relation("category", "资料类别", "category", "类别 资料类型 资料分类"),
        _relation("region", "行政区", "region", "行政区划 工作地区 行政区域"),
        _relation("year", "形成年份", "year", "形成时间 形成日期 提交时间 形成年度 年份"),
        _relation("stage", "工作程度", "stage", "工作阶段 勘查阶段 勘查程度"),
        _relation("sheet", "图幅号", "sheet", "图幅 图幅编号"),
        _relation("site", "矿区", "site", "工作区 矿区名称 勘查区"),
        _relation("rock", "岩石", "rock", "岩性"),
        _relation("mineral", "矿物", "mineral"),
        _relation("stratum", "地层", "stratum"),
        _relation("structure", "构造", "structure"),
        _relation("geologic_age", "地质年代", "geologic_age", "地质时代"),
        _relation("parent_region", "上级行政区", "region", source="region"),
        _relation("commodity_class", "所属矿类", "commodity", source="commodity"),
        _relation("parent_unit", "上级单位", "organisation", source="organisation"),
    )
}
HOLDING_RELATIONS = {key: relation for key, relation in RELATIONS.items() if relation.source == "holding"}
HIERARCHIES = {"region": "parent_region", "commodity": "commodity_class", "organisation": "parent_unit"}

# A unit "did" a holding in either of these roles.
DOER_ROLES = ("producer", "contractor")
